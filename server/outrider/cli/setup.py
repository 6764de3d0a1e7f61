"""The config that each editor needs, kept as files in `editors/`."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path

_FOLDER = Path(__file__).with_name("editors")
EMACS_LIBRARY = _FOLDER / "outrider.el"


class Editor(StrEnum):
    NEOVIM = "neovim"
    HELIX = "helix"
    EMACS = "emacs"
    ZED = "zed"


def config(editor: Editor) -> str:
    (file,) = _FOLDER.glob(f"{editor}.*")
    return file.read_text(encoding="utf-8")
