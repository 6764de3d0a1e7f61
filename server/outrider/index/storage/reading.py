"""Reading many files for the word tier, in a worker or in the server."""

from __future__ import annotations

import io
import os
import re
from pathlib import Path

import msgspec

from outrider.workspace.spelling import behind_link
from outrider.workspace.stamps import Stamp, stamp_of
from outrider.workspace.text import MAX_FILE_BYTES, Unreadable, read_bytes

WORD = re.compile(rb"\w+")
"""Only ASCII makes words, so no name can hide behind a space or dash from another script."""


class Source(msgspec.Struct, array_like=True, gc=False):
    """A file that the workspace's rules allow."""

    file: bytes
    stamp: Stamp | None
    """As it was listed."""

    def read(self) -> tuple[bytes, bool]:
        """Its bytes, and whether it had its stamp when it was opened. Raises `Unreadable`."""
        try:
            with io.FileIO(self.file) as stream:
                status = os.fstat(stream.fileno())
                data = stream.read(min(status.st_size, MAX_FILE_BYTES) + 1)
                if len(data) != status.st_size and len(data) <= MAX_FILE_BYTES:
                    data += stream.readall()  # it is being written, or comes in pieces
            is_as_listed = stamp_of(status) == self.stamp
        except OSError:  # the usual way of reading says why
            data, is_as_listed = read_bytes("", Path(os.fsdecode(self.file))), False
        if not is_as_listed and behind_link(os.fsdecode(self.file)):
            raise Unreadable("", "it has become a link")
        return data, is_as_listed
