"""A folder that a question names, as in "who calls save in billing/?", and what it changes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from inspect import iscoroutinefunction
from itertools import chain
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from outrider.answers import intent, target
from outrider.answers.answer import Block, Listing, Pending, Row, names
from outrider.base.printable import counted
from outrider.index.model import Hit
from outrider.index.queries.symbols import role, role_of
from outrider.index.snapshot import Snapshot

_LONGEST, _SEARCHED, _FILES = 600, 200, 30
_PHRASE = re.compile(
    r"(?:\b(?P<within>in|under|inside|within|below) )?(?:the )?`?(?:\./)?"
    r"(?P<name>[\w@\[(][\w@./()\[\]-]*(?<!\.))`?"
    r"(?P<noun> (?:folder|directory|dir|package|module|app|service|project|crate)\b)?",
    re.IGNORECASE,
)


class Folder(Struct, frozen=True):
    name: str
    """One or more parts of a path, at any depth."""
    is_sure: bool
    """False for "in orders", which may as well be about orders."""
    rest: str
    """The question without the words that name it."""

    def holds(self, path: str) -> bool:
        return f"/{self.name.lower()}/" in f"/{path.lower()}"

    def narrow(
        self, snapshot: Snapshot, whole: intent.Intent, rest: intent.Intent
    ) -> intent.Intent:
        """What is asked, from the readings with and without the folder. Its own namesake wins."""
        match rest:
            case intent.Explore():
                symbol = target.find(snapshot, rest.target)
                symbols = [symbol] if self.holds(symbol.path) else snapshot.lookup(symbol.name)
            case intent.ExploreEach():
                symbols = list(rest.symbols)
            case intent.About() if isinstance(whole, intent.Explore | intent.ExploreEach):
                return self.narrow(snapshot, whole, whole)  # a name alone would be searched for
            case intent.About() | intent.Undeclared() | intent.CallPath() if self.is_sure:
                return rest
            case _:
                return whole
        if not (inside := [at for at in symbols if self.holds(at.path)]):
            return rest if self.is_sure else whole
        then = rest.then and replace(rest.then, folder=self)
        if inside[1:]:
            return intent.ExploreEach(tuple(inside), rest.aspects, then=then)
        return intent.Explore(inside[0], rest.aspects, then=then)

    def first_in(self, section: Pending) -> Pending:
        """The section with each list of uses split: the folder's rows, then a count of others."""
        work = cast(Any, section.work)
        if iscoroutinefunction(work):
            return section
        return replace(section, work=lambda at: [*chain(*map(self._split, work(at)))])

    def files(self, snapshot: Snapshot) -> Pending:
        """A section that names the folder's files, for a question about the folder itself."""
        paths = sorted(filter(self.holds, snapshot.workspace.paths()), key=role)
        inside = [path.removeprefix(f"{self.name}/") for path in paths]
        listed = f"{counted(len(paths), 'file')}: ", names(inside, _FILES), "."
        return Pending.of("declarations", f"In {self.name}/", listed)

    def _split(self, block: Block) -> list[Block]:
        if not (isinstance(block, Listing) and block.is_grouped and block.limit):
            return [block]
        inside, outside = list[Row](), list[Row]()
        for row in block.rows:
            (inside if row.quote and self.holds(row.quote.span.path) else outside).append(row)
        # The folder's tests do not come before the project's own uses.
        if not (inside and outside) or (inside[0] is not block.rows[0] and _is_aside(inside[0])):
            return [block]
        return [
            replace(block, title=(block.title, f", in {self.name}/"), rows=inside),
            replace(block, title=(block.title, ", elsewhere"), rows=outside, limit=0),
        ]


def _is_aside(row: Row) -> bool:
    return any(role_of(row.symbol) if row.symbol else role(row.path))


def search(snapshot: Snapshot, words: str, limit: int, folder: Folder | None) -> list[Hit]:
    """The best matches of some words, within a folder that is surely meant, or favouring one."""
    if not folder:
        return snapshot.search(words, limit)
    hits = snapshot.search(words, _SEARCHED)
    if folder.is_sure:
        # In a large tree, its matches may all rank too low, unless its name is searched for too.
        hits += snapshot.search(f"{words} {folder.name}", _SEARCHED)
        inside = {hit.symbol: hit for hit in hits if folder.holds(hit.symbol.path)}
        return list(inside.values())[:limit]
    hits = [Hit(h.symbol, h.score * (1 + folder.holds(h.symbol.path))) for h in hits]
    return sorted(hits, key=lambda hit: -hit.score)[:limit]


def named_in(snapshot: Snapshot, question: str) -> Folder | None:
    """The first folder of the workspace that a question gives as a place."""
    paths = snapshot.workspace.paths()
    return next((at for at in _places(question) if any(map(at.holds, paths))), None)


def _places(question: str) -> Iterator[Folder]:
    """Each phrase of a question that is worded as a place, whether or not there is one."""
    for said in _PHRASE.finditer(question if len(question) <= _LONGEST else ""):
        is_url = question[: said.start("name")].endswith("/")
        is_sure = "/" in said["name"] or bool(said["noun"] and said["within"])
        if is_url or not (is_sure or said["within"] or said["noun"]):
            continue
        rest = f"{question[: said.start()].rstrip()}{question[said.end() :]}".strip()
        yield Folder(said["name"].rstrip("/"), is_sure, rest or question)
