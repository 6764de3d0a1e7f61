"""What each command does. Results go to stdout, and progress and errors to stderr."""

from __future__ import annotations

import asyncio
import signal
import sys
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from outrider.base.errors import OutriderError
from outrider.base.requests import Request
from outrider.base.runs import ChildEvent, Event, Listener, RunEvent, RunState
from outrider.base.settings import merge, sources
from outrider.base.user import Offer
from outrider.cli import printing
from outrider.cli.ending import FAILED, INTERRUPTED, print_json
from outrider.cli.plans import Plans
from outrider.cli.user import TerminalUser, confirm
from outrider.cli.waiting import waiting
from outrider.fanout.run import Run
from outrider.service import results
from outrider.service.progress import following
from outrider.service.service import Service
from outrider.workspace.files import Workspace

if TYPE_CHECKING:
    from outrider.cli.answer import Answer


@dataclass(frozen=True)
class Options:
    root: Path
    json: bool
    flags: Mapping[str, object]
    vimgrep: bool = False
    page: bool = False
    """Whether a tour is printed as a page for a team's docs."""


async def ask(
    request: Request, conversation: str | None, child: int | None, options: Options
) -> int:
    def start(service: Service, listener: Listener) -> Run:
        [question] = request.prompts
        if conversation is None and child is not None:
            raise OutriderError("--child needs --resume, to say which conversation it is in.")
        if conversation is not None and not question:
            return service.launch(conversation, listener).retry(None, child)
        if child is not None:
            return service.launch(conversation, listener).follow_up(None, child, question)
        return service.run(request, listener, conversation)

    return await _run(options, start)


async def conversations(export: str | None, delete: str | None, options: Options) -> int:
    from outrider.service.archive import Archive

    if "" in (export, delete):
        raise OutriderError("The ID is empty. `outrider conversations` lists them.")
    archive = Archive(Workspace([options.root]))
    if export and options.json:
        print_json([run.wire() for run in archive.runs(export)])
    elif export:
        print(archive.export(export), end="", flush=True)
    if delete:
        archive.delete(delete)
    elif not export and options.json:
        print_json([summary.wire() for summary in archive.summaries()])
    elif not export:
        printing.conversations(archive.summaries())
    return 0


async def tour(topic: str, options: Options) -> int:
    request = Request(kind="tour", prompts=[topic] if topic else [])
    return await _run(options, lambda service, listener: service.run(request, listener))


async def explore(symbol: str, options: Options, *, in_full: bool) -> int:
    request = Request(kind="symbol", prompts=[symbol], in_full=in_full)
    return await _run(options, lambda service, listener: service.run(request, listener))


async def impact(base: str | None, options: Options, *, in_full: bool) -> int:
    request = Request(kind="impact", prompts=[] if base is None else [base], in_full=in_full)
    return await _run(options, lambda service, listener: service.run(request, listener))


async def sweep(request: Request, options: Options) -> int:
    return await _run(options, lambda service, listener: service.run(request, listener))


async def search(text: str, limit: int | None, options: Options) -> int:
    async with opened(options) as service, waiting() as show:
        with following(service.index, show):
            hits, none = await results.search(service, text, limit)
    if options.json:
        print_json(results.hits(hits))
    elif options.vimgrep:
        from outrider.cli import vimgrep

        vimgrep.hits(service.workspace, hits)
    else:
        printing.hits(hits, none)
    return 0


async def doctor(options: Options) -> int:
    from outrider.service.doctor import diagnose

    async with waiting() as show:
        diagnosis = await diagnose(options.root, options.flags, show)
    if options.json:
        print_json(diagnosis.wire())
    else:
        printing.diagnosis(diagnosis)
    return FAILED if diagnosis.problems else 0


async def _run(options: Options, start: Callable[[Service, Listener], Run]) -> int:
    async with opened(options) as service:
        state = await _watched(service, options, partial(start, service))
        while (offer := state.offer) and await _accepts(offer, options):
            request = Request(kind="ask", prompts=[offer.question], agent=offer.agent)
            onward = partial(service.run, request, conversation=state.conversation)
            state = await _watched(service, options, onward)
    return {"failed": FAILED, "stalled": FAILED, "cancelled": INTERRUPTED}.get(state.status, 0)


async def _watched(
    service: Service, options: Options, start: Callable[[Listener], Run]
) -> RunState:
    from outrider.cli.answer import Answer

    answer = Answer()
    is_printed_whole = options.json or options.vimgrep or options.page
    with _listening(service, None if is_printed_whole else answer) as listener:
        run = start(listener)
        _stop_on_interrupt(run)
        await run.done.wait()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if options.json:
        print_json(run.state.wire())
    elif options.vimgrep:
        from outrider.cli import vimgrep

        vimgrep.run(service.workspace, run.state)
    elif options.page and run.state.steps:
        from outrider.reports.tour import page

        print(page(run.state, service.workspace), end="", flush=True)
        if run.state.cause:
            printing.write(sys.stderr, (run.state.cause, "yellow"))
    else:
        answer.print_rest(run.state)
    return run.state


def _listening(service: Service, answer: Answer | None) -> AbstractContextManager[Listener]:
    """Shows a run as it goes. A pipe needs none of the slow imports that draw it."""
    verbose = service.settings().verbose
    if verbose or sys.stderr.isatty():
        from outrider.cli.live import watching

        return watching(service.runs, answer, verbose=verbose)
    runs: dict[str, RunState] = {}
    plans = Plans()

    def listener(event: Event) -> None:
        if isinstance(event, RunEvent):
            runs[event.run] = event.state
            for plan in plans.unsaid(event.state) if answer else []:
                print(plan, file=sys.stderr, flush=True)
        elif answer and isinstance(event, ChildEvent):
            answer.print_ready(runs[event.run])

    return nullcontext(listener)


async def _accepts(offer: Offer, options: Options) -> bool:
    """Asked only of a user who has just been shown the plan."""
    shown = sys.stdout.isatty() and not (options.json or options.vimgrep)
    question = f"Accept the plan, and hand over to {offer.agent}?"
    return shown and TerminalUser().is_present and await confirm(question)


def _stop_on_interrupt(run: Run) -> None:
    """The first Ctrl-C stops the run and keeps what is finished. The second just ends."""
    loop = asyncio.get_running_loop()

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        loop.call_soon_threadsafe(run.cancel)

    signal.signal(signal.SIGINT, stop)


@asynccontextmanager
async def opened(options: Options) -> AsyncIterator[Service]:
    service = Service([options.root], lambda: merge(sources(options.flags)), user=TerminalUser())
    try:
        yield service
        if options.root == Path():
            printing.larger_project()
    finally:
        await service.close()
