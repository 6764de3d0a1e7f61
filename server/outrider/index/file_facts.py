"""Holds one file's facts: packs them for the cache, and fills in the bodies that were left."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

import msgspec
import zstandard
from msgspec import Struct
from msgspec.structs import replace

from outrider.index.facts import LISTED, Body, CallSite, Decl, Expr, Ref, Scope


class BodyReader(Protocol):
    def source(self) -> bytes:
        """The text that the facts were made from. Empty if that has just changed."""

    def extract(self, facts: Facts, functions: list[int]) -> None:
        """Adds the bodies of these functions to the facts."""

    def keep(self, facts: Facts) -> None:
        """Caches the facts with what has been added to them."""

    def skim(self, body: Body, name: str) -> list[Ref] | None:
        """A name's uses in a body, if its text alone tells them all."""


_MAX_BYTES = 16_000_000
"""Of one file's facts, which the server must hold."""
_LEVEL = 1
_COMPRESSOR = zstandard.ZstdCompressor(level=_LEVEL)
"""For one thread, which is all that a worker packs with."""
_CALL, _REFS = msgspec.msgpack.Decoder(CallSite), msgspec.msgpack.Decoder(list[Ref])


class Facts(Struct, array_like=True, omit_defaults=True, dict=True):
    """Calls and uses are most of a file and a query needs few of them, so they stay packed.

    Most bodies of functions are never asked about, so an extractor may leave them for later.
    Asking for uses extracts the bodies that have them, which adds their variables to `decls`. So
    ask before searching `decls` for a variable. For any other declaration, call `declare` first.
    What a body adds is numbered in the order of asking, so such a number holds for one object only.
    """

    decls: list[Decl]
    scopes: list[Scope]
    """The first is the file's own."""
    packed_calls: bytes = b""
    packed_refs: bytes = b""
    bodies: dict[int, Body] = {}
    """Those left for later, by their functions."""
    checksum: int = 0
    """Of the text, if any body is left."""
    exports: int = 0
    """The scope that importers see."""
    shared: int = -1
    """The scope that other files see with no import: see `Modules.sharing`."""
    whole: Expr = None
    """What stands in for the module when it is imported whole."""
    public: list[str] | None = None
    """The names that a star import takes, when the file lists them."""
    extensions: tuple[int, ...] = ()

    @cached_property
    def reader(self) -> BodyReader:
        """Whoever unpacks facts that have `bodies` sets this."""
        raise NotImplementedError

    @cached_property
    def calls(self) -> list[bytes | CallSite]:
        return list(msgspec.msgpack.decode(self.packed_calls, type=list[bytes]))

    @cached_property
    def names(self) -> dict[str, bytes]:
        """The names that are used outside `bodies`, each with its packed uses."""
        return msgspec.msgpack.decode(self.packed_refs, type=dict[str, bytes])

    @cached_property
    def later_refs(self) -> defaultdict[str, list[Ref]]:
        """The uses in those of `bodies` that have been extracted since."""
        return defaultdict(list)

    @cached_property
    def _declarers(self) -> dict[str, list[int]]:
        """By name, the functions whose bodies may declare it."""
        found: dict[str, list[int]] = {}
        for function, body in self.bodies.items():
            for name in body.declares:
                found.setdefault(name, []).append(function)
        return found

    def declare(self, name: str = "") -> None:
        """Extracts the bodies that may declare a name for others to see, or any name.

        Some queries ask that of every file that they meet, so the result is cached.
        """
        if name:
            self.extract(self._declarers.get(name, ()))
        elif self._declarers:
            functions = [function for function, body in self.bodies.items() if body.declares]
            self.extract(functions)
            if functions and self.bodies.keys().isdisjoint(functions):
                self._declarers.clear()
                self.reader.keep(self)

    def named(self, scope: int, name: str) -> Sequence[int]:
        """A scope's declarations of a name, with the fields that a class's methods set."""
        if name and self.scopes[scope].kind == "class":
            self.declare(name)
        return self.scopes[scope].names.get(name, ())

    def call(self, number: int) -> CallSite:
        call = self.calls[number]
        return _CALL.decode(call) if isinstance(call, bytes) else call

    def refs(self, name: str) -> list[Ref]:
        """Every use of a name."""
        skimmed = {n: self.reader.skim(self.bodies[n], name) for n in self._naming(name)}
        self.extract([function for function, refs in skimmed.items() if refs is None])
        found = _REFS.decode(packed) if (packed := self.names.get(name)) else []
        later = [ref for refs in skimmed.values() for ref in refs or ()]
        if self.checksum and (later := later + self.later_refs.get(name, [])):
            return sorted(found + later, key=_place)
        return found

    def refs_on(self, first: int, last: int) -> list[tuple[str, Ref]]:
        """The uses from one line to another, each with its name."""
        self.extract_lines(first, last)
        lines = range(first, last + 1)
        # Uses that include one on a line hold its number, packed.
        sign = msgspec.msgpack.encode(first) if first == last else b""
        likely = ((name, _REFS.decode(at)) for name, at in self.names.items() if sign in at)
        groups = *likely, *self.later_refs.items()
        found = [(name, ref) for name, refs in groups for ref in refs if ref.line in lines]
        return sorted(found, key=lambda pair: _place(pair[1]))

    def imports(self) -> list[Ref]:
        """The uses that are in imports. A body with one is never left for later."""
        groups = (_REFS.decode(packed) for packed in self.names.values() if b"imported" in packed)
        return [ref for refs in groups for ref in refs if ref.use == "imported"]

    def extract_naming(self, name: str) -> None:
        """Extracts the bodies that hold a word."""
        self.extract(self._naming(name))

    def extract_lines(self, first: int, last: int) -> None:
        """Extracts the bodies of the functions that have a line from one to another."""
        decls = self.decls
        self.extract(
            [n for n in self.bodies if decls[n].first_line <= last and first <= decls[n].last_line]
        )

    def _naming(self, name: str) -> list[int]:
        """The functions whose bodies hold a word. A setter `size=` is written `size = 1`."""
        name = name.removesuffix("=") or name
        if self.bodies and (word := name.encode(errors="replace")) in self.reader.source():
            escaped, source = re.escape(word), self.reader.source()
            search = re.compile(rb"%b(?<!\w%b)(?!\w)" % (escaped, escaped)).search
            return [n for n, at in self.bodies.items() if search(source, at.start, at.end)]
        return []

    def extract(self, functions: Sequence[int]) -> None:
        """Extracts the bodies of these functions, if they were left for later."""
        if left := [function for function in functions if function in self.bodies]:
            self.reader.extract(self, left)

    def repack(self) -> bytes:
        """Packs them with the bodies that were extracted since they were unpacked."""
        encode, names = msgspec.msgpack.encode, dict(self.names)
        for name, later in self.later_refs.items():
            earlier = _REFS.decode(names[name]) if name in names else []
            names[name] = encode(sorted(earlier + later, key=_place))
        calls = [call if isinstance(call, bytes) else encode(call) for call in self.calls]
        whole = replace(self, packed_calls=encode(calls), packed_refs=encode(names))
        return whole.pack(zstandard.ZstdCompressor(level=_LEVEL))

    def pack(self, compressor: zstandard.ZstdCompressor = _COMPRESSOR) -> bytes:
        encoded = msgspec.msgpack.encode(self)
        if len(encoded) > _MAX_BYTES:
            raise MemoryError
        listed = {decl.name: None for decl in self.decls if decl.flags & LISTED}
        spaces = {f" {scope.namespace}.": None for scope in self.scopes if scope.namespace}
        names = "\n".join(["", *(listed | self._declarers), "".join(spaces)]).encode()
        return len(names).to_bytes(4) + names + compressor.compress(encoded)

    @staticmethod
    def unpack(packed: bytes) -> Facts:
        encoded = zstandard.decompress(packed[4 + int.from_bytes(packed[:4]) :])
        return msgspec.msgpack.decode(encoded, type=Facts)


def _place(ref: Ref) -> tuple[int, int]:
    return ref.line, ref.column


def packed_names(packed: bytes) -> bytes:
    """The part of packed facts that lists the outline's names, and then the namespaces."""
    return packed[4 : 4 + int.from_bytes(packed[:4])]


def has_name(names: bytes, name: str) -> bool:
    return f"\n{name}\n".encode(errors="replace") in names


def namespaces(names: bytes) -> str:
    """The namespaces in some `packed_names`, each between a space and a dot."""
    return names.rpartition(b"\n")[2].decode()
