"""A worker's part of a scan. It imports little, since a first answer waits for that."""

from __future__ import annotations

import re
from collections.abc import Callable

import msgspec

from outrider.index.storage.reading import Source, is_escaped, unescaped
from outrider.workspace.text import MAX_FILE_BYTES, Unreadable, from_bytes

_FEW_WORDS = 4
"""Up to this many are quicker to look for one by one."""


class Scan(msgspec.Struct):
    words: list[bytes]
    sources: list[Source]


class Found(msgspec.Struct):
    """Files and words go by their places in the scan."""

    words: dict[int, list[int]] = {}
    unreadable: dict[int, str] = {}


def scan(request: bytes) -> bytes:
    """Carries out a `Scan`, and gives what it `Found`."""
    asked, found = msgspec.msgpack.decode(request, type=Scan), Found()
    roughly, find = finder(asked.words, whole=False), finder(asked.words, whole=True)
    for number, source in enumerate(asked.sources):
        try:
            data, _ = source.read()
            # Text with no NUL spells its words as ASCII does, so most files need no decoding.
            if b"\0" not in data and len(data) <= MAX_FILE_BYTES and not roughly(data):
                continue
            data = from_bytes("", data).data
            if numbers := find(unescaped(data) if is_escaped(source.file) else data):
                found.words[number] = numbers
        except Unreadable as error:
            found.unreadable[number] = error.reason
    return msgspec.msgpack.encode(found)


def finder(words: list[bytes], *, whole: bool) -> Callable[[bytes], list[int]]:
    """A function that tells which of the words some bytes hold."""
    if len(words) <= _FEW_WORDS:
        # A literal start is quick.
        searches = [re.compile(rb"%b\b(?<!\w%b)" % (word, word)).search for word in words]
        return lambda data: [
            number
            for number, word in enumerate(words)
            if word in data and (not whole or searches[number](data))
        ]
    import re2

    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    patterns = re2.Set.SearchSet(options)
    for word in words:
        patterns.Add(rb"\b%b\b" % word if whole else word)
    patterns.Compile()
    return lambda data: patterns.Match(data) or []
