"""What the checkout says of itself."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def requirements(*extras):
    lists = [PROJECT["dependencies"], *map(PROJECT["optional-dependencies"].get, extras)]
    return [Requirement(line) for lines in lists for line in lines]
