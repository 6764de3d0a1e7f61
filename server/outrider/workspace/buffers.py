"""The editor's texts, and which of them have unsaved changes.

The protocol does not say, so a text counts as saved once it has been seen to equal its file.
"""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Iterable
from pathlib import Path

from outrider.workspace.text import Unreadable, decode, read_bytes


class Buffers:
    """Safe to use from any thread. `in` and `get` see only the buffers with unsaved changes."""

    def __init__(self) -> None:
        self._unsaved: dict[str, tuple[Path, str]] = {}
        self._saved: dict[str, str] = {}
        """The last text of each buffer that was seen on disk. The file may since have changed."""
        self._lock = threading.Lock()

    def __contains__(self, path: str) -> bool:
        return path in self._unsaved

    def get(self, path: str) -> str | None:
        return found[1] if (found := self._unsaved.get(path)) else None

    def unsaved(self) -> dict[str, str]:
        with self._lock:
            return {path: content for path, (_, content) in self._unsaved.items()}

    def set(self, path: str, file: Path, content: str) -> bool:
        """Take a text from the editor. Returns whether readers will see a difference."""
        with self._lock:
            before, on_disk = self.get(path), _on_disk(file)
            for text in (before, content):  # the one before may have been saved just now
                if text is not None and _plain(text) in on_disk:
                    self._saved[path] = _plain(text)
            if _plain(content) == self._saved.get(path):
                self._unsaved.pop(path, None)
            else:
                self._unsaved[path] = file, content
            return self.get(path) != before

    def close(self, path: str) -> bool:
        """Returns whether it had unsaved changes."""
        with self._lock:
            self._saved.pop(path, None)
            return self._unsaved.pop(path, None) is not None

    def drop_saved(self, changed: Iterable[str]) -> None:
        """Forget the unsaved texts that these changed files now hold."""
        with self._lock:
            for path in self._unsaved.keys() & changed:
                file, content = self._unsaved[path]
                if _plain(content) in _on_disk(file):
                    self._saved[path] = _plain(content)
                    del self._unsaved[path]


def _on_disk(file: Path) -> list[str]:
    """The texts that an editor may show for a file. Many take any encoding for UTF-8 or Latin-1."""
    if not os.path.lexists(file):
        return [""]
    with contextlib.suppress(Unreadable):
        if os.path.isfile(file):  # noqa: PTH113 (it never raises)
            data = read_bytes(file.name, file)
            texts = {decode(data)[0], data.decode(errors="replace"), data.decode("latin-1")}
            return list(map(_plain, texts))
    return []


def _plain(text: str) -> str:
    """Without what editors add or change by themselves: a BOM, line ends, a last newline."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
