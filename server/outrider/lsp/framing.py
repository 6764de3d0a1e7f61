"""Cutting the client's input into messages of a limited size."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

MAX_MESSAGE_BYTES = 16_000_000
_HEADER_BYTES, _EDGE_BYTES, _CHUNK_BYTES = 1_000, 1_000, 1 << 20
_LENGTH = re.compile(rb"content-length: *(\d{1,18})\s*", re.IGNORECASE)
_ID = rb'"id"\s*:\s*(-?\d{1,18}|"[ !#-\[\]-~]*")'
_FIRST_ID = re.compile(rb"\s*\{[^{\[]*?" + _ID)
_LAST_ID = re.compile(_ID + rb"[^}\]]*\}\s*\Z")
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Oversized:
    """A message that was skipped unparsed. It has an `id` if it was a request."""

    size: int
    id: int | str | None

    def __str__(self) -> str:
        return (
            f"Ignored a message of {self.size:,} bytes, as the limit is {MAX_MESSAGE_BYTES:,}. "
            "Send less, or close the very large file."
        )


def messages(stream: BinaryIO) -> Iterator[object]:
    """Each message as parsed JSON or as `Oversized`, until the input ends. Blocks."""
    size = 0
    while header := stream.readline(_HEADER_BYTES):
        if length := _LENGTH.fullmatch(header):
            size = int(length[1])
        elif size and not header.strip():
            try:
                yield (
                    _skip(stream, size)
                    if size > MAX_MESSAGE_BYTES
                    else json.loads(stream.read(size))
                )
            except (ValueError, RecursionError):
                logger.warning("Ignored a message that is not JSON")
            size = 0


def _skip(stream: BinaryIO, size: int) -> Oversized:
    """The outer object's own fields come before or after its `params`, so its edges hold them."""
    head = tail = stream.read(_EDGE_BYTES)
    left = size - len(head)
    while chunk := stream.read(min(left, _CHUNK_BYTES)):
        tail, left = (tail + chunk)[-_EDGE_BYTES:], left - len(chunk)
    found = _FIRST_ID.match(head) or _LAST_ID.search(tail)
    is_request = found and b'"method"' in head + tail
    return Oversized(size, json.loads(found[1]) if found and is_request else None)
