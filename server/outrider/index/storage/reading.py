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
