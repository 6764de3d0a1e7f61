"""A segment: the words of a batch of files, which never change once they are written.

It is a catalogue and one or two SQLite databases, in which a file goes by its number. `words`
tells which files hold an identifier. `texts` has the tables that search ranks with.
"""

from __future__ import annotations

import contextlib
import os
import sqlite3
import string
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import msgspec

from outrider.index.search import roles
from outrider.index.search.fulltext import TOKENIZER, spaced_data
from outrider.index.storage.reading import WORD, Source, is_escaped, unescaped
from outrider.workspace.stamps import Stamp
from outrider.workspace.text import BINARY, TOO_LARGE, Text, Unreadable, from_bytes

Part = Literal["words", "texts"]
Group = Literal["own", "bulk", "unranked"]
"""Search ranks a project's own files apart from its copies and data. The last has no `texts`."""
FIELDS = ("contents", "names", "folders")
CATALOGUE = ".catalogue"

_SETTLED_NS = 2_000_000_000
"""A file written this lately could be written again with no change to its stamp."""
_CAPITALS = dict(zip(string.ascii_uppercase.encode(), range(1, 27), strict=True))
"""FTS5 ignores case, so control characters stand in for capitals."""
_TOKENS = bytes(_CAPITALS.get(at, at) if WORD.match(bytes([at])) else 32 for at in range(256))
_LOWER = bytes.maketrans(bytes(_CAPITALS.values()), string.ascii_lowercase.encode())
_UPPER = bytes.maketrans(bytes(_CAPITALS.values()), bytes(_CAPITALS))
_WORDS_A_QUERY = 50
_ODD = b"\x1b"
"""The token of a file that may hold a piece of a word which none of its other tokens has."""
_WORD_TOKENIZER = f"ascii tokenchars '_{bytes([*_CAPITALS.values(), *_ODD]).decode()}'"
_HALF_A_TOKEN = 16_384
"""FTS5 cuts off a token at twice this length."""
_BATCH_BYTES = 500_000
_Entry = tuple[int, str, Text]
"""A file's number, path and text."""


class Damaged(Exception):
    """The segment's files are gone, or are not as they were written."""

    def __init__(self, segment: Segment) -> None:
        self.segment = segment


class Catalogue(msgspec.Struct, gc=False):
    group: Group
    paths: bytes
    """With a NUL between each two, since a path need not be valid Unicode."""
    stamps: list[Stamp | None] = []
    """One is set when it vouches for what is known of the file, in a later process too."""
    digests: list[str | None] = []
    sizes: list[int] = []
    unreadable: dict[int, str] = {}
    lengths: dict[str, list[int]] = {}
    """For each field, how many tokens each file has in it."""
    checksums: dict[Part, int] = {}


class Order(msgspec.Struct):
    """For a worker to write a segment."""

    stem: bytes
    catalogue: Catalogue
    sources: list[Source]


class Segment:
    """For one thread. Its methods raise `Damaged`."""

    def __init__(self, catalogue: Catalogue, stem: Path | None) -> None:
        self.catalogue = catalogue
        self.stem = stem
        """The name of its files without their endings. None if it is only in memory."""
        self.paths = catalogue.paths.decode(errors="surrogatepass").split("\0")
        self.is_ranked = catalogue.group != "unranked"
        self.live: dict[int, str] = {}
        """The files that have not changed since, and that no other segment answers for."""
        self._databases: dict[Part, sqlite3.Connection] = {}
        self._verified: set[Part] = set()
        self._vocabulary: bytes | None = None

    @classmethod
    def in_memory(cls, group: Group, paths: Sequence[str], read: Callable[[str], Text]) -> Segment:
        segment = cls(Catalogue(group, packed(paths)), None)
        segment._databases = {part: _connect(":memory:") for part in _parts(group)}
        _fill(segment.catalogue, segment._databases, lambda number: (read(paths[number]), None))
        return segment

    @classmethod
    def load(cls, stem: Path) -> Segment | None:
        """None if its catalogue is missing or damaged."""
        with contextlib.suppress(OSError, msgspec.DecodeError):
            data = stem.with_suffix(CATALOGUE).read_bytes()
            if int.from_bytes(data[:4]) == zlib.crc32(data[4:]):
                return cls(msgspec.msgpack.decode(data[4:], type=Catalogue), stem)
        return None

    def live_bytes(self) -> int:
        return sum(map(self.catalogue.sizes.__getitem__, self.live))

    def holding(self, words: Sequence[bytes]) -> list[str]:
        """The live files that hold all the words."""
        return self._matching(b" ".join(b'"%b"' % word.translate(_TOKENS) for word in words))

    def resembling(self, pieces: Iterable[bytes]) -> list[str]:
        """The live files that may hold a word with one of the pieces in it, in any case."""
        terms = self._terms()
        lower, alike = terms.translate(_LOWER), [b'"%b"' % _ODD]
        for piece in map(bytes.lower, pieces):
            end = 0
            while (at := lower.find(piece, end)) >= 0:
                if not piece or len(alike) > max(len(self.live), _WORDS_A_QUERY):
                    return self.readable()  # they are not worth looking up
                start, end = lower.rfind(b" ", 0, at) + 1, lower.find(b" ", at)
                alike.append(b'"%b"' % terms[start:end])
        groups = (alike[at : at + _WORDS_A_QUERY] for at in range(0, len(alike), _WORDS_A_QUERY))
        return list({path for group in groups for path in self._matching(b" OR ".join(group))})

    def spellings(self, word: bytes) -> list[str]:
        """The words that differ from an ASCII one in case at most."""
        terms, lower = self._cases.get(len(word), (b"", b""))
        wanted, found, at = b" %b " % word.lower(), [], -1
        while (at := lower.find(wanted, at + 1)) >= 0:
            found.append(terms[at + 1 : at + 1 + len(word)].translate(_UPPER).decode())
        return found

    @cached_property
    def _cases(self) -> dict[int, tuple[bytes, bytes]]:
        """By length, `_terms` and the same in lower case. PHP asks for most names."""
        groups = groupby(sorted(self._terms().split(b" "), key=len), len)
        joined = {size: b" %b " % b" ".join(group) for size, group in groups}
        return {size: (terms, terms.translate(_LOWER)) for size, terms in joined.items()}

    def _terms(self) -> bytes:
        """All the words, as tokens, with a space on each side."""
        import zstandard

        if self._vocabulary is None:
            query = "SELECT CAST(group_concat(term, ' ') AS BLOB) FROM words_terms"
            [(terms,)] = self.rows("words", query)
            self._vocabulary = zstandard.compress(b" %b " % (terms or b""), 1)
        return zstandard.decompress(self._vocabulary)

    def readable(self) -> list[str]:
        return [path for at, path in self.live.items() if at not in self.catalogue.unreadable]

    def rows(self, part: Part, query: str, *values: object) -> list[Any]:
        try:
            if part not in self._databases:
                self._databases[part] = self._open(part)
            return self._databases[part].execute(query, values).fetchall()
        except (sqlite3.DatabaseError, OSError) as error:
            raise Damaged(self) from error

    def close(self) -> None:
        """One on disk opens again when it is next asked."""
        while self._databases:
            self._databases.popitem()[1].close()

    def _matching(self, query: bytes) -> list[str]:
        rows = self.rows("words", "SELECT rowid FROM words WHERE words MATCH ?", query.decode())
        return [self.live[number] for (number,) in rows if number in self.live]

    def _open(self, part: Part) -> sqlite3.Connection:
        assert self.stem
        file = self.stem.with_suffix(f".{part}")
        if part not in self._verified and _checksum(file) != self.catalogue.checksums[part]:
            raise Damaged(self)  # which SQLite by itself would often miss
        self._verified.add(part)
        # A file that never changes needs no locks.
        database = _connect(file.as_uri() + "?immutable=1&mode=ro")
        database.execute("PRAGMA cache_size = 64")
        return database


def write(request: bytes) -> bytes:
    """Carries out an `Order`. Gives nothing, or the reason why the disk would not take it."""
    order = msgspec.msgpack.decode(request, type=Order)
    stem, catalogue = Path(os.fsdecode(order.stem)), order.catalogue

    def read(number: int) -> tuple[Text | Unreadable, Stamp | None]:
        data, is_as_listed = (source := order.sources[number]).read()
        stamp = source.stamp if is_as_listed and _can_vouch(source.stamp) else None
        try:
            return from_bytes("", data), stamp
        except Unreadable as error:
            return error, stamp if error.reason in (BINARY, TOO_LARGE) else None

    try:
        stem.parent.mkdir(mode=0o700, exist_ok=True)
        files = {part: stem.with_suffix(f".{part}") for part in _parts(catalogue.group)}
        with contextlib.ExitStack() as stack:
            databases = {
                part: stack.enter_context(contextlib.closing(_connect(file.as_uri())))
                for part, file in files.items()
            }
            _fill(catalogue, databases, read)
        catalogue.checksums = {part: _checksum(file) for part, file in files.items()}
        data = msgspec.msgpack.encode(catalogue)
        # The catalogue comes last and whole, so that a segment is either there or not.
        (draft := stem.with_suffix(".draft")).write_bytes(zlib.crc32(data).to_bytes(4) + data)
        draft.replace(stem.with_suffix(CATALOGUE))
    except (OSError, sqlite3.Error) as error:
        return str(getattr(error, "strerror", None) or error).encode(errors="replace")
    return b""


def packed(paths: Iterable[str]) -> bytes:
    return "\0".join(paths).encode(errors="surrogatepass")


def _fill(
    catalogue: Catalogue,
    databases: dict[Part, sqlite3.Connection],
    read: Callable[[int], tuple[Text | Unreadable, Stamp | None]],
) -> None:
    words, texts = databases["words"], databases.get("texts")
    fields = FIELDS if texts else ()
    _create(words, "words", f'detail=none, columnsize=0, tokenize="{_WORD_TOKENIZER}"')
    for field in fields:
        _create(databases["texts"], field, f"tokenize='{TOKENIZER}'")
    for batch in _batches(_texts(catalogue, read)):
        _insert(words, "words", [(number, _tokens(text)) for number, _, text in batch])
        if texts:
            modules = [roles.module_path(path).encode(errors="replace") for _, path, _ in batch]
            places = [module.rpartition(b"/") for module in modules]
            contents = [text.data for _, _, text in batch]
            values = contents, [at[2] for at in places], [at[0] for at in places]
            for field, column in zip(fields, values, strict=True):
                data = list(map(spaced_data, column))
                _insert(texts, field, zip((at[0] for at in batch), data, strict=True))
    for database in databases.values():
        database.commit()
    for field in fields:
        lengths = catalogue.lengths[field] = [0] * len(catalogue.stamps)
        for number, size in databases["texts"].execute(f"SELECT id, sz FROM {field}_docsize"):
            for byte in size:  # a varint, by "FTS5 Data Structures" in SQLite's manual
                lengths[number] = lengths[number] << 7 | byte & 0x7F


def _texts(
    catalogue: Catalogue, read: Callable[[int], tuple[Text | Unreadable, Stamp | None]]
) -> Iterator[_Entry]:
    """Reads each file, enters it in the catalogue, and yields those that have a text."""
    for number, path in enumerate(catalogue.paths.decode(errors="surrogatepass").split("\0")):
        try:
            text, stamp = read(number)
        except Unreadable as error:
            text, stamp = error, None
        catalogue.stamps.append(stamp)
        catalogue.digests.append(text.digest if isinstance(text, Text) else None)
        catalogue.sizes.append(len(text.data) if isinstance(text, Text) else 0)
        if isinstance(text, Unreadable):
            catalogue.unreadable[number] = text.reason
        elif is_escaped(path):  # grep looks for the words as they are written
            yield number, path, Text(path, f"{unescaped(text.data).decode()}\n{text.content}")
        else:
            yield number, path, text


def _batches(entries: Iterable[_Entry]) -> Iterator[list[_Entry]]:
    """Groups the files, since each step is quicker on many in a row than with others between."""
    batch, size = [], 0
    for entry in entries:
        batch.append(entry)
        if (size := size + len(entry[2].data)) > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _tokens(text: Text) -> bytes:
    tokens = text.data.translate(_TOKENS)
    ends = range(_HALF_A_TOKEN, len(tokens), _HALF_A_TOKEN)
    may_be_cut = any(tokens.find(b" ", end - _HALF_A_TOKEN, end) < 0 for end in ends)
    # Where case is ignored, a long s and a Kelvin sign match ASCII letters.
    is_odd = may_be_cut or "\u017f" in text.content or "\u212a" in text.content
    return tokens + b" " + _ODD if is_odd else tokens


def _create(database: sqlite3.Connection, table: str, options: str) -> None:
    database.executescript(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
        f"CREATE VIRTUAL TABLE {table} USING fts5(text, content='', {options});"
        f"CREATE VIRTUAL TABLE {table}_terms USING fts5vocab({table}, row);"
        f"CREATE VIRTUAL TABLE {table}_places USING fts5vocab({table}, instance);"
    )


def _insert(database: sqlite3.Connection, table: str, rows: Iterable[tuple[int, bytes]]) -> None:
    database.executemany(f"INSERT INTO {table}(rowid, text) VALUES (?, ?)", rows)


def _connect(uri: str) -> sqlite3.Connection:
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _parts(group: Group) -> list[Part]:
    return ["words"] if group == "unranked" else ["words", "texts"]


def _can_vouch(stamp: Stamp | None) -> bool:
    """It must be settled, and not so far in the future that it cannot be stored."""
    return bool(stamp and _SETTLED_NS <= abs(time.time_ns() - stamp[0]) < 2**62)


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while data := stream.read(1 << 18):
            checksum = zlib.crc32(data, checksum)
    return checksum
