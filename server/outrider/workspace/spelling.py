"""One spelling for each file, on disks that take many: those of Windows and macOS.

Rules match names, so `BUILD/key.txt` must become `build/key.txt` before any rule sees it.
"""

# These run for every part of a path, so they work on strings.
# ruff: noqa: PTH114, PTH116, PTH118, PTH208
from __future__ import annotations

import contextlib
import os
import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path, PurePath, PureWindowsPath

_SPECIAL_ON_WINDOWS = re.compile(
    r":|[. ]$|^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|$)", re.IGNORECASE
)
_JUNCTION = 0xA0000003


def real(file: Path) -> Path:
    """After links and short names, with each part that exists spelt as its folder lists it."""
    folder, *names = Path(os.path.realpath(file)).parts
    for name in names:
        folder = os.path.join(folder, _as_listed(folder, name))
    return Path(folder)


def folded(name: str) -> str:
    """The same for names that differ only in case, or in how their accents are encoded."""
    return unicodedata.normalize("NFC", name).casefold()


def lies_in(path: str, name: str) -> bool:
    """Whether `name` is a folder above a file, or the file itself, with or without its suffix."""
    name = f"/{name.strip('/')}"
    return f"{name}/" in f"/{path}/" or f"/{path}".rpartition(".")[0].endswith(name)


def ignores_case(folder: Path) -> bool:
    with contextlib.suppress(OSError):
        names = os.listdir(folder)
        for name in names:
            if name.isascii() and (other := name.swapcase()) != name:
                return other not in names and os.path.lexists(os.path.join(folder, other))
    return False


def is_ordinary(file: PurePath) -> bool:
    """Windows takes `a:b` for a stream of `a`, `a.` for `a`, and `nul.txt` for a device."""
    return not isinstance(file, PureWindowsPath) or not any(
        _SPECIAL_ON_WINDOWS.search(name) for name in file.parts[bool(file.anchor) :] if name != ".."
    )


def is_foreign(file: PurePath, folders: Collection[PurePath]) -> bool:
    """Whether it is on a network share or device that holds none of the folders.

    Merely resolving such a name would make Windows log in to that host as the user.
    """
    drive = file.drive.lower()
    return drive.startswith("\\\\") and all(drive != at.drive.lower() for at in folders)


def slashed(name: str) -> str:
    """Only Windows parts folders with a backslash. Elsewhere it may be in a file's name."""
    return name.replace(os.sep, "/")


def is_junction(status: os.stat_result) -> bool:
    """A link of Windows, which `lstat` takes for a folder."""
    return getattr(status, "st_reparse_tag", None) == _JUNCTION


def behind_link(name: str) -> bool:
    """Whether the file, or any folder above it, is a link."""
    if os.name != "posix":  # only `realpath` sees through a junction
        return os.path.normcase(os.path.realpath(name)) != os.path.normcase(name)
    while name and not os.path.islink(name):
        name = name.rpartition("/")[0]
    return bool(name)


def _as_listed(folder: str, name: str) -> str:
    # Where the other case finds nothing, the disk is exact and the folder need not be listed.
    if os.path.lexists(os.path.join(folder, name.swapcase() if name.isascii() else name)):
        with contextlib.suppress(OSError):
            names = _names(folder, os.stat(folder).st_mtime_ns)
            if name not in names and os.path.lexists(os.path.join(folder, name)):
                return next((at for at in names if folded(at) == folded(name)), name)
    return name


@lru_cache(maxsize=128)
def _names(folder: str, _changed: int) -> frozenset[str]:
    return frozenset(os.listdir(folder))
