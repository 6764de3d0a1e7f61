"""Cutting the client's input into messages of a limited size."""

from __future__ import annotations

import json
import logging
import re
from collections.abc import Iterator
from typing import BinaryIO

from outrider.base.message_limit import CHUNK_BYTES, MAX_MESSAGE_BYTES, skip

_HEADER_BYTES = 1_000
_LENGTH = re.compile(rb"content-length: *(\d{1,18})\s*", re.IGNORECASE)
logger = logging.getLogger(__name__)


def messages(stream: BinaryIO) -> Iterator[object]:
    """Each message as parsed JSON or as `Oversized`, until the input ends. Blocks."""
    size = 0
    while header := stream.readline(_HEADER_BYTES):
        if length := _LENGTH.fullmatch(header):
            size = int(length[1])
        elif size and not header.strip():
            try:
                yield (
                    skip(_chunks(stream, size))
                    if size > MAX_MESSAGE_BYTES
                    else json.loads(stream.read(size))
                )
            except (ValueError, RecursionError):
                logger.warning("Ignored a message that is not JSON")
            size = 0


def _chunks(stream: BinaryIO, size: int) -> Iterator[bytes]:
    while chunk := stream.read(min(size, CHUNK_BYTES)):
        size -= len(chunk)
        yield chunk
