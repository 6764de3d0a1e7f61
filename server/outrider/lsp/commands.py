"""`workspace/executeCommand`."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcInvalidParams

from outrider.base.errors import OutriderError
from outrider.base.fields import Invalid, checked, fields
from outrider.base.printable import encodable, one_line
from outrider.base.requests import Attachment, Cursor, Request
from outrider.base.runs import Listener
from outrider.base.uris import file_of, required_file
from outrider.lsp import arguments, reports, reverting, stored
from outrider.lsp.connection import plain
from outrider.lsp.progress import RunProgress
from outrider.lsp.session import Session
from outrider.service import results
from outrider.service.addressing import addressed

if TYPE_CHECKING:
    from outrider.fanout.run import Run

_GIST = 400
"""Characters of the answer in a message, for a client that cannot open the report."""
_work_done_token: ContextVar[lsp.ProgressToken | None] = ContextVar("work_done_token")


async def execute(session: Session, params: lsp.ExecuteCommandParams) -> object:
    _work_done_token.set(params.work_done_token)
    try:
        if params.command not in COMMANDS:
            name = one_line(params.command)
            raise OutriderError(f"There is no command {name!r}. Use one of {', '.join(COMMANDS)}.")
        kind, handler = COMMANDS[params.command]
        return await handler(session, _argument(params, kind))
    except OutriderError as error:
        raise JsonRpcInvalidParams(plain(str(error))) from None


async def ask(session: Session, given: arguments.Ask) -> object:
    places = [at for at in given.context or [] if at.range.lines() or file_of(at.uri)]
    attached = (
        Attachment(required_file(at.uri), at.range.lines(), at.label, at.kind) for at in places
    )
    text, agent = await addressed(session.service, given.question, given.agent)
    request = Request(kind="ask", prompts=[text], agent=agent, attachments=tuple(attached))
    return await _start(session, given, request, given.conversation)


async def explore(session: Session, given: arguments.Explore) -> object:
    return await _start(session, given, Request(kind="explore", prompts=given.prompts), None)


async def tour(session: Session, given: arguments.Tour) -> object:
    request = Request(kind="tour", prompts=[given.topic] if given.topic else [])
    return await _start(session, given, request, None)


async def explore_symbol(session: Session, given: arguments.ExploreSymbol) -> object:
    name = "this symbol" if given.symbol is None else given.symbol
    request = Request(kind="symbol", prompts=[name], in_full=bool(given.all))
    if given.uri is not None and given.position:
        request.cursor = await _cursor(session, given.uri, given.position)
    return await _start(session, given, request, given.conversation)


async def impact(session: Session, given: arguments.Impact) -> object:
    prompts = [given.base] if given.base else []
    request = Request(kind="impact", prompts=prompts, in_full=bool(given.all))
    return await _start(session, given, request, given.conversation)


async def sweep(session: Session, given: arguments.Sweep) -> object:
    request = Request(kind="sweep", prompts=[given.question], over=given.over, only=given.only)
    request.fresh = bool(given.fresh)
    return await _start(session, given, request, given.conversation)


async def retry(session: Session, given: arguments.Retry) -> object:
    launch = partial(session.service.launch, given.conversation)
    return await _run(session, given, lambda to: launch(to).retry(given.run, given.child))


async def follow_up(session: Session, given: arguments.FollowUp) -> object:
    launch = partial(session.service.launch, given.conversation)
    return await _run(
        session, given, lambda to: launch(to).follow_up(given.run, given.child, given.question)
    )


async def continue_report(session: Session, given: arguments.Continue) -> object:
    origin = await asyncio.to_thread(reports.origin, session, given.report)
    service, earlier = session.service_on(origin.folders), origin.run
    text, agent = await addressed(service, given.question or "", given.agent)

    def start(listener: Listener) -> Run:
        if given.question is None:
            return service.launch(earlier.conversation, listener).retry(earlier.run, given.child)
        if given.child is None:
            request = Request(kind="ask", prompts=[text], agent=agent)
            return service.run(request, listener, earlier.conversation)
        launch = service.launch(earlier.conversation, listener)
        return launch.follow_up(earlier.run, given.child, given.question)

    return await _run(session, given, start)


async def answer(session: Session, given: arguments.Answer) -> None:
    session.answer(given.run, given.id, given.answer)


async def cancel(session: Session, given: arguments.Cancel) -> None:
    session.cancel(given.run, given.child)


async def pause(session: Session, _: arguments.Argument) -> None:
    session.service.runs.set_paused(True)


async def resume(session: Session, _: arguments.Argument) -> None:
    session.service.runs.set_paused(False)


async def status(session: Session, _: arguments.Argument) -> object:
    return results.status(session.service).wire()


async def search(session: Session, given: arguments.Search) -> object:
    found, _ = await results.search(session.service, given.query, given.limit)
    return results.hits(found)


async def wiring(session: Session, given: arguments.Wiring) -> object:
    from outrider.service.wiring import wires

    return (await wires(session.service, given.kind, given.name)).json()


async def complete(session: Session, given: arguments.Complete) -> object:
    found = await results.completions(session.service, given.query, given.limit)
    return [completion.wire() for completion in found]


async def personas(session: Session, _: arguments.Argument) -> object:
    found = await results.personas(session.service)
    return [persona.wire() for persona in found]


async def callers(session: Session, given: arguments.Place) -> object:
    async with session.service.workspace.as_of_now():
        cursor = await _cursor(session, given.uri, given.position)
        found = await results.accounting(session.service, cursor)
    calls = found.callers
    spans = {
        "confirmed": [call.span for call in calls.confirmed],
        "possible": [call.span for call in calls.possible],
        "mentions": [mention.span for mention in found.mentions],
    }
    workspace, every = session.service.workspace, chain(*spans.values())
    located = iter(await asyncio.to_thread(session.positions.locations, workspace, every))
    places = {name: list(islice(located, len(at))) for name, at in spans.items()}
    return {**places, "excluded": calls.excluded, "skipped": calls.skipped}


COMMANDS: dict[
    str, tuple[type[arguments.Argument], Callable[[Session, Any], Awaitable[object]]]
] = {
    "outrider.ask": (arguments.Ask, ask),
    "outrider.explore": (arguments.Explore, explore),
    "outrider.exploreSymbol": (arguments.ExploreSymbol, explore_symbol),
    "outrider.impact": (arguments.Impact, impact),
    "outrider.sweep": (arguments.Sweep, sweep),
    "outrider.retry": (arguments.Retry, retry),
    "outrider.followUp": (arguments.FollowUp, follow_up),
    "outrider.continue": (arguments.Continue, continue_report),
    "outrider.conversations": (arguments.Argument, stored.conversations),
    "outrider.conversation": (arguments.Stored, stored.conversation),
    "outrider.export": (arguments.Stored, stored.export),
    "outrider.tour": (arguments.Tour, tour),
    "outrider.exportTour": (arguments.ExportTour, stored.export_tour),
    "outrider.delete": (arguments.Stored, stored.delete),
    "outrider.revert": (arguments.Revert, reverting.revert),
    "outrider.locate": (arguments.Locate, stored.locate),
    "outrider.answer": (arguments.Answer, answer),
    "outrider.cancel": (arguments.Cancel, cancel),
    "outrider.pause": (arguments.Argument, pause),
    "outrider.resume": (arguments.Argument, resume),
    "outrider.status": (arguments.Argument, status),
    "outrider.search": (arguments.Search, search),
    "outrider.wiring": (arguments.Wiring, wiring),
    "outrider.complete": (arguments.Complete, complete),
    "outrider.personas": (arguments.Argument, personas),
    "outrider.callers": (arguments.Place, callers),
}


def _argument(params: lsp.ExecuteCommandParams, kind: type[arguments.Argument]) -> object:
    first, *others = params.arguments or [None]
    if kind is arguments.Ask and isinstance(first, str):
        first = {"question": first}
    if kind is arguments.Impact and isinstance(first, str):
        first = {"base": first}
    names = ", ".join(name + "?" * (not field.required) for name, field in fields(kind).items())
    usage = f"{params.command} takes one JSON object: {{{names}}}."
    if others or not (isinstance(first, dict) or first in (None, [])):  # Lua sends {} as []
        raise OutriderError(usage)
    try:
        return checked(kind, first or {})
    except Invalid as error:
        raise OutriderError(
            f"Bad argument ({one_line(encodable(str(error)), 400)}). {usage}"
        ) from None


async def _cursor(session: Session, uri: str, at: arguments.Position) -> Cursor:
    workspace = session.service.workspace
    await workspace.caught_up()
    return await asyncio.to_thread(session.positions.cursor, workspace, uri, at.line, at.character)


async def _start(
    session: Session, given: arguments.Start, request: Request, conversation: str | None
) -> object:
    return await _run(session, given, lambda to: session.service.run(request, to, conversation))


async def _run(
    session: Session, given: arguments.Start, start: Callable[[Listener], Run]
) -> object:
    # A token that came with the request is good only until the reply.
    progress = RunProgress(session, _work_done_token.get() if given.wait else None)
    run = start(progress)
    run.state.tag = given.tag
    session.latest = run.state if run.state in session.service.runs.states else None
    if not given.wait:
        if not (session.shows_progress or session.wants_events):
            session.say(f"Working on: {one_line(run.state.title)}", lsp.MessageType.Info)
        session.spawn(_present(session, run))
        return {"run": run.state.run}
    try:
        await run.done.wait()
    except asyncio.CancelledError:
        run.cancel()
        raise
    await progress.drained()
    return run.state.wire()


async def _present(session: Session, run: Run) -> None:
    await run.done.wait()
    state = run.state
    failed = state.status in ("failed", "stalled") or not state.report_uri
    if failed and state.cause and state.status != "cancelled":
        session.say(state.cause, lsp.MessageType.Error)
    focus = state.status != "cancelled"
    if state.report_uri and not await session.show(state.report_uri, take_focus=focus):
        session.window_log_message(lsp.LogMessageParams(lsp.MessageType.Info, state.answer))
        where = f"The report is ready: {required_file(state.report_uri)}"
        session.say(f"{where}\n{one_line(state.answer, _GIST)}".strip(), lsp.MessageType.Info)
