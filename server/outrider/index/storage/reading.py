"""Reading many files for the word tier, in a worker or in the server."""

from __future__ import annotations

import os
import re

import msgspec

from outrider.workspace.spelling import behind_link
from outrider.workspace.stamps import Stamp
from outrider.workspace.text import Unreadable, read_stamped

WORD = re.compile(rb"\w+")
"""Only ASCII makes words, so no name can hide behind a space or dash from another script."""
_ESCAPES = rb"\\", rb"\n", rb"\t", rb"\r", rb"\u003c", rb"\u003e", rb"\u0026"


def is_escaped(path: str | bytes) -> bool:
    r"""Whether a file holds code in JSON strings, where `\ntotal` has the word `total`."""
    return path[-6:].lower() in (".ipynb", b".ipynb")


def unescaped(data: bytes) -> bytes:
    """Turns the escapes that may touch a word into spaces, so that no position moves."""
    for escape in _ESCAPES:
        data = data.replace(escape, b" " * len(escape))
    return data


class Source(msgspec.Struct, array_like=True, gc=False):
    """A file that the workspace's rules allow."""

    file: bytes
    stamp: Stamp | None
    """As it was listed."""

    def read(self) -> tuple[bytes, bool]:
        """Its bytes, and whether it had its stamp when it was opened. Raises `Unreadable`."""
        data, stamp = read_stamped("", self.file)
        is_as_listed = stamp == self.stamp
        if not is_as_listed and behind_link(os.fsdecode(self.file)):
            raise Unreadable("", "it has become a link")
        return data, is_as_listed
