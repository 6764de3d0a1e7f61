"""The size limit on a client's messages, for every protocol that we serve."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO, NamedTuple

MAX_MESSAGE_BYTES = 16_000_000
CHUNK_BYTES = 1 << 20
_EDGE_BYTES = 1_000
_ID = rb'"id"\s*:\s*(-?\d{1,18}|"[ !#-\[\]-~]*")'
_FIRST_ID = re.compile(rb"\s*\{[^{\[]*?" + _ID)
_LAST_ID = re.compile(_ID + rb"[^}\]]*\}\s*\Z")


class Oversized(NamedTuple):
    """A message that was skipped unparsed. It has an `id` if it was a request."""

    size: int
    id: int | str | None

    def __str__(self) -> str:
        return (
            f"Ignored a message of {self.size:,} bytes, as the limit is {MAX_MESSAGE_BYTES:,}. "
            "Send less, or close the very large file."
        )


def skip(chunks: Iterable[bytes]) -> Oversized:
    """Read a message to its end, and keep only its size and its id.

    The outer object's own fields come before or after its `params`, so its edges hold them.
    """
    size, head, tail = 0, b"", b""
    for chunk in chunks:
        size += len(chunk)
        head, tail = head or chunk[:_EDGE_BYTES], (tail + chunk)[-_EDGE_BYTES:]
    found = _FIRST_ID.match(head) or _LAST_ID.search(tail)
    is_request = found and b'"method"' in head + tail
    return Oversized(size, json.loads(found[1]) if found and is_request else None)


def lines(stream: BinaryIO) -> Iterator[bytes | Oversized]:
    """Each message of a protocol that sends one to a line, until the input ends. Blocks."""
    while line := stream.readline(MAX_MESSAGE_BYTES + 1):
        if len(line.removesuffix(b"\n")) > MAX_MESSAGE_BYTES:
            yield skip(chain([line], _rest_of_line(stream)))
        elif line.strip():
            yield line


def _rest_of_line(stream: BinaryIO) -> Iterator[bytes]:
    while chunk := stream.readline(CHUNK_BYTES):
        yield chunk.removesuffix(b"\n")
        if chunk.endswith(b"\n"):
            return
