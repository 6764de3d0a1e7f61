"""Where `.ci/editors` puts the real editors."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[2]


def installed(path):
    """A file of that conda environment, or of the one that `EDITORS_PREFIX` names."""
    file = Path(os.environ.get("EDITORS_PREFIX", ROOT / ".tools" / "editors"), path)
    assert file.exists(), f"{file} is missing: run .ci/editors"
    return file
