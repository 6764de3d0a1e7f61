"""The folder in the cache that holds one workspace's segments. Processes share it."""

from __future__ import annotations

import contextlib
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Set
from pathlib import Path

from outrider.base.folders import UNUSED_SECONDS, cache_folder
from outrider.index.search import fulltext, roles
from outrider.index.storage import reading, segment
from outrider.index.storage.cache import fingerprint
from outrider.index.storage.segment import CATALOGUE, Segment
from outrider.workspace import secrets, text

_ABANDONED_SECONDS = 600
"""No segment takes this long to write, so its writer was killed."""
_OWNERS = "workspace"


class Shelf:
    def __init__(self, folders: dict[str, Path]) -> None:
        self._owners = b"\0".join(map(os.fsencode, folders.values()))
        code = [
            Path(at.__file__ or "") for at in (segment, reading, fulltext, roles, text, secrets)
        ]
        self.folder = cache_folder().absolute() / "words" / fingerprint(code, ascii(folders))

    def exists(self) -> bool:
        return bool(_files(self.folder))

    def load(self, known: Set[Path | None]) -> Iterator[Segment]:
        """The segments besides those with known stems. Deletes what a killed writer left."""
        files = _files(self.folder)
        stems = {file.with_suffix("") for file in files if file.suffix == CATALOGUE}
        with contextlib.suppress(OSError):
            os.utime(self.folder)
            for file in files:
                is_loose = file.suffix and file.with_suffix("") not in stems
                if is_loose and _age(file) > _ABANDONED_SECONDS:
                    file.unlink()
        for stem in sorted(stems - known):
            if loaded := Segment.load(stem):
                yield loaded
            else:
                self.remove(stem)

    def new_stem(self) -> Path:
        """Raises `OSError` if the folder cannot be written."""
        if not (owners := self.folder / _OWNERS).exists():
            self.folder.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            owners.write_bytes(self._owners)
        return self.folder / f"{time.time_ns():x}-{os.urandom(4).hex()}"

    def remove(self, stem: Path) -> None:
        """On Windows, a file that another process has open stays until a later `load`."""
        for suffix in (CATALOGUE, ".words", ".texts", ".draft"):
            with contextlib.suppress(OSError):
                stem.with_suffix(suffix).unlink()

    def remove_stale_neighbours(self) -> None:
        """Deletes the shelves of workspaces that are gone, or that nobody has opened for long."""
        for folder in _files(self.folder.parent):
            with contextlib.suppress(OSError):
                if folder != self.folder and (_age(folder) > UNUSED_SECONDS or _is_orphan(folder)):
                    shutil.rmtree(folder)


def _is_orphan(folder: Path) -> bool:
    owners: Iterable[bytes] = filter(None, (folder / _OWNERS).read_bytes().split(b"\0"))
    return not all(map(os.path.isdir, owners))


def _files(folder: Path) -> list[Path]:
    try:
        return list(folder.iterdir())
    except OSError:
        return []


def _age(file: Path) -> float:
    return time.time() - file.stat().st_mtime
