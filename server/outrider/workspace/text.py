"""A file's text, the same whether it came from a buffer or from the disk."""

from __future__ import annotations

import codecs
import contextlib
import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.workspace.secrets import mask_keys
from outrider.workspace.stamps import Stamp, stamp_of

MAX_FILE_BYTES = 2_000_000
TOO_LARGE = f"larger than {MAX_FILE_BYTES // 1_000_000} MB"
BINARY = "a binary file"
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_BOMS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_ENCODINGS = ["cp932", "euc-jp", "gb18030", "big5", "cp949", "koi8-r", "cp874"]
_ENCODINGS += ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"]
"""Those that source files are found in. With rarer ones, short texts are misread."""
_USUAL = "cp1252"
_HEAD_START = 0.009
"""For the usual encoding. Without it, chardet misreads one Western source file in twenty."""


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
        content = raw.removeprefix("\ufeff")
        if "\r" in content:  # looking for one character is many times quicker than for two
            content = content.replace("\r\n", "\n").replace("\r", "\n")
        return cls(path, mask_keys(content))

    @cached_property
    def data(self) -> bytes:
        return self.content.encode(errors="replace")

    @cached_property
    def digest(self) -> str:
        return digest_of(self.data)

    @cached_property
    def lines(self) -> list[str]:
        """Split at LF only: to an editor, a form feed or U+2028 ends no line."""
        return self.content.removesuffix("\n").split("\n")

    def line(self, number: int) -> str:
        """The one-based line, or nothing past the end."""
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def load(path: str, file: Path) -> Text:
    """The text of `file`, known in the workspace as `path`. The caller has checked the rules."""
    return from_bytes(path, read_bytes(path, file))


def read_bytes(path: str, file: Path) -> bytes:
    """The file's bytes, up to one more than the limit."""
    return read_stamped(path, file)[0]


def read_stamped(path: str, file: Path | bytes) -> tuple[bytes, Stamp]:
    """What `read_bytes` gives, and the file's stamp when it was opened."""
    try:
        descriptor = os.open(file, _READING)  # a file object takes as long as reading a source file
        try:
            status = os.fstat(descriptor)
            data = os.read(descriptor, min(status.st_size, MAX_FILE_BYTES) + 1)
            if len(data) != status.st_size:  # it is being written, or comes in pieces
                while more := os.read(descriptor, MAX_FILE_BYTES + 1 - len(data)):
                    data += more
            return data, stamp_of(status)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise Unreadable(path, (error.strerror or "unreadable").lower()) from None


def from_bytes(path: str, data: bytes) -> Text:
    if b"\0" in data and data[:2] not in _BOMS:
        raise Unreadable(path, BINARY)
    _check_size(path, len(data))
    raw, encoding = decode(data)
    text = Text.of(path, raw)
    if text.content is raw and encoding == "utf-8" and not data.startswith(codecs.BOM_UTF8):
        vars(text)["data"] = data  # it need not be encoded again
    return text


def decode(data: bytes) -> tuple[str, str]:
    """The text without its BOM, and its encoding."""
    with contextlib.suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig"), "utf-8"
    if encoding := _BOMS.get(data[:2]):
        return data[2:].decode(encoding, errors="replace"), encoding
    import chardet

    guesses = chardet.detect_all(
        _prose(data),
        ignore_threshold=True,
        include_encodings=_ENCODINGS,
        empty_input_encoding=_USUAL,
        compat_names=False,
    )
    best = max(guesses, key=lambda at: at["confidence"] + _HEAD_START * (at["encoding"] == _USUAL))
    encoding = best["encoding"] or _USUAL
    return data.decode(encoding, errors="replace"), encoding


def _prose(data: bytes) -> bytes:
    """What tells a file's encoding: any declaration of it, and the words of lines beyond ASCII.

    Given whole source files, chardet takes the code for English, and misreads over half of those
    in cp1251. Given a lone `à`, it takes it for a Russian word.
    """
    lines = data.splitlines()
    words = (word for line in lines if not line.isascii() for word in line.split())
    prose = b" ".join(at for at in words if len(at) > 1 and (at.isalpha() or not at.isascii()))
    return b"\n".join([*(line for line in lines[:2] if b"coding" in line), prose])


def _check_size(path: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Unreadable(path, TOO_LARGE)
