"""A file's text, the same whether it came from a buffer or from the disk."""

from __future__ import annotations

import codecs
import contextlib
import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.workspace.secrets import mask_keys

MAX_FILE_BYTES = 2_000_000
TOO_LARGE = f"larger than {MAX_FILE_BYTES // 1_000_000} MB"
BINARY = "a binary file"


class Unreadable(OutriderError):
    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"Cannot read {path}: {reason}.")
        self.path, self.reason = path, reason


@dataclass(frozen=True)
class Text:
    """`content` has no BOM, ends its lines with LF, and has private keys masked."""

    path: str
    content: str

    @classmethod
    def of(cls, path: str, raw: str) -> Text:
        _check_size(path, len(raw))
        content = raw.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return cls(path, mask_keys(content))

    @cached_property
    def data(self) -> bytes:
        return self.content.encode(errors="replace")

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:32]

    @cached_property
    def lines(self) -> list[str]:
        """Split at LF only: to an editor, a form feed or U+2028 ends no line."""
        return self.content.removesuffix("\n").split("\n")

    def line(self, number: int) -> str:
        """The one-based line, or nothing past the end."""
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""


def load(path: str, file: Path) -> Text:
    """The text of `file`, known in the workspace as `path`. The caller has checked the rules."""
    return from_bytes(path, read_bytes(path, file))


def read_bytes(path: str, file: Path) -> bytes:
    """The file's bytes, up to one more than the limit."""
    try:
        with file.open("rb") as stream:
            return stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Unreadable(path, (error.strerror or "unreadable").lower()) from None


def from_bytes(path: str, data: bytes) -> Text:
    _check_size(path, len(data))
    if b"\0" in data and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise Unreadable(path, BINARY)
    return Text.of(path, decode(data)[0])


def decode(data: bytes) -> tuple[str, str]:
    """The text without its BOM, and its encoding.

    The BOM decides, then the first encoding that fits. Statistics misread short Latin-1.
    """
    with contextlib.suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig"), "utf-8"
    if data == codecs.BOM_UTF16_LE:  # the decoder below takes no text for failure
        return "", "utf-16-le"
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    return decoded.unicode_markup or "", decoded.original_encoding or "utf-8"


def _check_size(path: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable(path, TOO_LARGE)
