"""Gets a file's facts from the extractor of the code in it, and moves them to their true places."""

from __future__ import annotations

import msgspec
from tree_sitter import Language, Parser

from outrider.index.facts import LISTED, Decl, Facts, Ref
from outrider.index.languages.builder import Builder
from outrider.index.languages.embedded import HOSTS, Host
from outrider.index.languages.embedded.projection import Lines, Projection
from outrider.index.languages.tools import tools


class Embedded(Builder):
    host: Host

    @classmethod
    def extract(cls, grammar: Language, source: bytes) -> Facts:
        """The file says which grammar its code needs. No body is left for later."""
        projection = cls.host.project(source)
        grammar, extractor = tools(projection.language)
        code = projection.code.encode("latin-1")
        facts = extractor(code, extractor.parse(Parser(grammar), code)).build()
        mover = _Mover(projection)
        for decl in facts.decls:
            mover.move_declaration(decl)
        refs = {name: list(filter(mover.move_use, facts.refs(name))) for name in facts.names}
        facts.names = {name: msgspec.msgpack.encode(uses) for name, uses in refs.items() if uses}
        if projection.finish:
            projection.finish(facts)
        facts.packed_refs = msgspec.msgpack.encode(facts.names)
        return facts


def __getattr__(name: str) -> type[Embedded]:
    """The extractor for the host of this name."""
    for host in HOSTS:
        if host.name == name:
            return type(name, (Embedded,), {"host": host})
    raise AttributeError(name)


class _Mover:
    def __init__(self, projection: Projection) -> None:
        self._projection = projection
        self._code, self._file = Lines(projection.code), Lines(projection.text)

    def move_use(self, ref: Ref) -> bool:
        """False if it is in glue."""
        at = self._code.offset(ref.line, ref.column)
        if (start := self._projection.start_in_file(at)) is None:
            return False
        end = self._projection.end_in_file(at + ref.end_column - ref.column)
        ref.line, ref.column = self._file.place(start)
        ref.end_column = ref.column + end - start
        return True

    def move_declaration(self, decl: Decl) -> None:
        if not decl.line:
            return
        projection, code = self._projection, self._code
        at = code.offset(decl.line, decl.column)
        if (start := projection.start_in_file(at)) is None:
            start, decl.flags = projection.end_in_file(at), decl.flags & ~LISTED
        first = projection.start_in_file(code.offset(decl.first_line))
        end = projection.end_in_file(code.offset(decl.last_line + 1) - 1)
        decl.line, decl.column = self._file.place(start)
        decl.first_line = self._file.place(start if first is None else min(first, start))[0]
        decl.last_line = self._file.place(max(end - 1, start))[0]
