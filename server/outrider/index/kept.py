"""A file's text, kept in little memory until it is wanted."""

from __future__ import annotations

import weakref

import zstandard

from outrider.workspace.text import Text


class Kept:
    """An answer may quote thousands of files and print a few, so the text is held compressed."""

    def __init__(self, text: Text) -> None:
        self._path, self._unpacked = text.path, weakref.ref(text)
        # The copy drops the spare room that compression leaves in its buffer.
        packed = zstandard.compress(text.content.encode(errors="surrogatepass"), 1)
        self._packed = bytes(memoryview(packed))

    def text(self) -> Text:
        """The same object for as long as anything else holds it."""
        if (text := self._unpacked()) is None:
            content = zstandard.decompress(self._packed).decode(errors="surrogatepass")
            self._unpacked = weakref.ref(text := Text(self._path, content))
        return text
