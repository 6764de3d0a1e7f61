"""Results as JSON, the same for the language server and for `--json`."""

from __future__ import annotations

import asyncio
import contextlib
from typing import TYPE_CHECKING

from msgspec.structs import replace

from outrider.base.data import Data
from outrider.base.errors import OutriderError
from outrider.base.runs import RunState
from outrider.index.model import Accounting, IndexState, Symbol
from outrider.service.service import SEARCH_HITS, Service

if TYPE_CHECKING:
    from outrider.answers.intent import Target
    from outrider.index.snapshot import Snapshot


class Completion(Data):
    """A symbol or a file whose name holds what was typed."""

    path: str
    uri: str
    symbol: str | None
    """None for a file."""
    kind: str
    line: int
    end_line: int


class Persona(Data):
    name: str
    description: str


class ServerStatus(Data):
    model: str | None
    runs: list[RunState]
    paused: bool
    index: IndexState


async def search(service: Service, words: str, limit: int | None) -> tuple[list[Symbol], str]:
    """The best matches, or else a sentence that says so and names what was not read."""
    from outrider.answers.answer import Listing, plain
    from outrider.answers.intent import Search

    [section] = await service.query(Search(words, limit or SEARCH_HITS))
    found = [row.symbol for at in section.having(Listing) for row in at.rows if row.symbol]
    return found, "".join(map(plain, section.having(tuple)))


async def accounting(service: Service, target: Target) -> Accounting:
    """The uses of a symbol, and the senders on the wires that it handles."""
    from outrider.answers.subject import Subject
    from outrider.answers.target import find

    def account(snapshot: Snapshot) -> Accounting:
        subject = Subject(find(snapshot, target))
        found = subject.accounting(snapshot)
        if _is_ordinary(snapshot, subject.symbol, found):
            return found
        from outrider.index.wiring import links

        senders = links.callers(snapshot, subject.symbol)
        sent = {(at.span.path, at.span.line) for at in senders if at.is_call}
        mentions = [at for at in found.mentions if (at.span.path, at.span.line) not in sent]
        return replace(found, references=[*found.references, *senders], mentions=mentions)

    return await service.index.query(account)


def _is_ordinary(snapshot: Snapshot, symbol: Symbol, found: Accounting) -> bool:
    """Whether the application calls it, and nothing suggests that a framework is given it."""
    from outrider.index.queries.hooks import hooks
    from outrider.index.search.roles import is_test

    uses = [at for at in found.references if at.confirmed and not is_test(at.span.path)]
    is_value = any(not at.is_call and at.use != "imported" for at in uses)
    return any(at.is_call for at in uses) and not is_value and not snapshot.about(symbol, hooks)


def hits(found: list[Symbol]) -> list[dict[str, object]]:
    return [
        {"path": at.path, "line": at.span.line, "symbol": at.qualified, "kind": at.kind}
        for at in found
    ]


async def completions(service: Service, typed: str, limit: int | None) -> list[Completion]:
    return [
        Completion(
            path=at.path,
            uri=service.workspace.uri(at.path),
            symbol=None if at.kind == "module" else at.qualified,
            kind="file" if at.kind == "module" else at.kind,
            line=at.first_line,
            end_line=at.last_line,
        )
        for at in await service.index.complete(typed, limit or SEARCH_HITS, files=True)
    ]


async def personas(service: Service) -> list[Persona]:
    from outrider.agent.catalogue import DEFAULT_MAIN, Catalogue

    await service.workspace.caught_up()
    choices = await asyncio.to_thread(lambda: Catalogue(service.workspace).choices(subagent=False))
    names = sorted(choices, key=lambda name: name != DEFAULT_MAIN)
    return [Persona(name=name, description=choices[name].description) for name in names]


def status(service: Service) -> ServerStatus:
    model = None
    with contextlib.suppress(OutriderError):  # the next run reports a bad setting
        model = service.settings().main_model
    runs, index = service.runs, service.index.state()
    return ServerStatus(model=model, runs=runs.states, paused=runs.paused, index=index)
