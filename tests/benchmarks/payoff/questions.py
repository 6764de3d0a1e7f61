"""Questions whose right files are known, and the tree that they are about."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from msgspec import Meta, Struct

from outrider.base.errors import OutriderError
from outrider.base.fields import Invalid, checked
from outrider.base.folders import cache_folder
from outrider.workspace.files import Workspace


class Question(Struct, forbid_unknown_fields=True, kw_only=True):
    text: Annotated[str, Meta(min_length=1)]
    files: Annotated[dict[str, str], Meta(min_length=1)]
    """Each right file, with text that it must hold, so that a label cannot go stale unseen."""


class Questions(Struct, forbid_unknown_fields=True, kw_only=True):
    package: str | None = None
    """A release on PyPI to ask about, unless a folder is given."""
    questions: Annotated[list[Question], Meta(min_length=1)]


def load(file: Path) -> Questions:
    try:
        return checked(Questions, tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except Invalid as error:
        raise OutriderError(f"Bad questions in {file}: {error}") from None
    except (OSError, ValueError) as error:
        raise OutriderError(f"Cannot read {file} as UTF-8 TOML: {error}") from None


def download(package: str | None) -> Path:
    """Unpacks the wheel in Outrider's cache, and runs none of it."""
    if not package:
        raise OutriderError("The questions name no `package`, so give their tree with --root.")
    folder = cache_folder() / "benchmark" / quote(package, safe="")
    pip = [uv, "pip"] if (uv := os.environ.get("UV")) else [sys.executable, "-m", "pip"]
    options = ["--quiet", "--no-deps", "--only-binary", ":all:", "--target", folder]
    if subprocess.call([*pip, "install", *options, "--", package]):
        raise OutriderError(f"Cannot download {package}. Unpack it yourself, and give --root.")
    return folder


def check_labels(questions: list[Question], workspace: Workspace) -> None:
    for question in questions:
        for path, words in question.files.items():
            if path not in workspace or words not in workspace.read(path).content:
                raise OutriderError(f"The tree has no {path} that holds {words!r}.")
