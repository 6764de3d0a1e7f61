"""Gets a file's facts from the extractor of the code in it, and moves them to their true places."""

from __future__ import annotations

from collections.abc import Sequence

import msgspec
from tree_sitter import Language, Parser

from outrider.index.facts import LISTED, CallSite, Decl, Ref, Text
from outrider.index.file_facts import Facts
from outrider.index.languages.base.extractor import Extractor
from outrider.index.languages.builder import Builder, Stages
from outrider.index.languages.embedded import HOSTS, Host
from outrider.index.languages.embedded.projection import Lines, Projection
from outrider.index.languages.tools import tools


class Embedded(Builder):
    host: Host

    @classmethod
    def extract(cls, grammar: Language, source: bytes) -> Stages[Facts]:
        """The file says which grammar its code needs. No body is left for later."""
        projection = cls.host.project(source)
        grammar, extractor = tools(projection.language)
        code = projection.code.encode("latin-1")
        prepared = extractor.prepare(code) if issubclass(extractor, Extractor) else code
        tree = extractor.parse(Parser(grammar), prepared)
        yield
        facts = extractor(code, tree).build()
        mover = _Mover(projection)
        calls = list(map(facts.call, range(len(facts.calls))))
        refs = {name: list(filter(mover.move_use, facts.refs(name))) for name in facts.names}
        mover.move_within([facts.decls, calls, list(refs.values())])
        encode = msgspec.msgpack.encode
        facts.calls, facts.packed_calls = [*calls], encode(list(map(encode, calls)))
        facts.names = {name: encode(uses) for name, uses in refs.items() if uses}
        if projection.finish:
            projection.finish(facts)
        facts.packed_refs = encode(facts.names)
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
        self._seen: set[int] = set()

    def move_within(self, facts: Sequence[object]) -> None:
        """Moves the declarations, calls and literals among some facts, however deep they lie."""
        for fact in facts:
            if isinstance(fact, list | tuple):
                self.move_within(fact)
            elif isinstance(fact, msgspec.Struct) and id(fact) not in self._seen:
                self._seen.add(id(fact))
                if isinstance(fact, Decl) and fact.line:
                    self._move_declaration(fact)
                elif isinstance(fact, CallSite) and fact.line:
                    fact.line, fact.column = self._place(fact.line, fact.column)
                elif isinstance(fact, Text) and fact.line:
                    fact.line = self._place(fact.line)[0]
                self.move_within(msgspec.structs.astuple(fact))

    def move_use(self, ref: Ref) -> bool:
        """False if it is in glue."""
        at = self._code.offset(ref.line, ref.column)
        if (start := self._projection.start_in_file(at)) is None:
            return False
        end = self._projection.end_in_file(at + ref.end_column - ref.column)
        ref.line, ref.column = self._file.place(start)
        ref.end_column = ref.column + end - start
        return True

    def _move_declaration(self, decl: Decl) -> None:
        projection, code = self._projection, self._code
        if projection.start_in_file(code.offset(decl.line, decl.column)) is None:
            decl.flags &= ~LISTED
        end = projection.end_in_file(code.offset(decl.last_line + 1) - 1)
        decl.line, decl.column = name = self._place(decl.line, decl.column)
        decl.first_line, first_column = min(self._place(decl.first_line), name)
        decl.last_line, last_column = max(self._file.place(end - 1), name)
        decl.columns = first_column, last_column

    def _place(self, line: int, column: int = 0) -> tuple[int, int]:
        return self._file.place(self._projection.next_in_file(self._code.offset(line, column)))
