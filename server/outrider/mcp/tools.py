"""The tools as another agent sees them. Their docstrings are its prompt."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Literal

from mcp.server.mcpserver import Context
from pydantic import Field

from outrider.answers import unseen
from outrider.answers.answer import Phrase, Section, plain
from outrider.answers.intent import (
    Aspect,
    CallPath,
    Explore,
    Impact,
    Intent,
    Overview,
    Search,
    Uses,
    Wiring,
)
from outrider.answers.target import UnknownSymbol
from outrider.base.errors import OutriderError
from outrider.base.requests import Request
from outrider.base.sweeps import SETS
from outrider.citations.shown import Shown
from outrider.fanout.folding import CUT, fold
from outrider.fanout.limits import check_prompt
from outrider.fanout.run import Run
from outrider.index.snapshot import Snapshot
from outrider.mcp.progress import Progress
from outrider.reports import sweeps
from outrider.reports.briefing import prime, reply
from outrider.reports.ranked import RANKED_HITS, search_page
from outrider.service.service import Service

INSTRUCTIONS = (
    "Outrider keeps an index of this project's code that understands imports, types and "
    "inheritance. Put a question to it in plain words (ask). Or use it before grep to find "
    "where something is done (search), who uses a symbol "
    "(callers, references), what a change could break (symbol), how one function leads to "
    "another (call_path), and what is behind a URL, event, job, table or setting (wiring). "
    "Answers are short, give path:line with the source line, and include "
    "your latest edits. Grep is still right for exact strings and for ignored files."
)
SymbolName = Annotated[
    str, Field(description="`name`, `Class.method`, `path:Class.method` or `path:line`.")
]
WireName = Annotated[
    str,
    Field(
        description="A URL such as `POST /items/42`, a name, or a button's label. To list a kind: "
        "`routes`, `events`, `jobs`, `schedules`, `tables` or `settings`."
    ),
]
Skip = Annotated[int, Field(description="Rows to pass over, to see more of a long list.")]
OneSection = Annotated[
    Literal["uses", "impact", "tests", "callees", "implementations", "outline"] | None,
    Field(description="Give only this section, in full, a page at a time."),
]
Base = Annotated[
    str, Field(description="A branch or commit. By default, the trunk that this branch left.")
]
ImpactSection = Annotated[
    Literal["changes", "left behind", "entries", "callers", "tests", "untested"] | None,
    Field(description="Give only this section, in full, a page at a time."),
]
_REPORT: tuple[Aspect, ...] = (
    "definition", "wires", "uses", "impact", "tests", "callees", "implementations", "history",
)  # fmt: skip


class Tools:
    def __init__(self, service: Service) -> None:
        self._service = service

    def of_index(self) -> list[Callable[..., Awaitable[str]]]:
        """Those that use no model, even when one is set."""
        return [
            self.ask,
            self.search,
            self.callers,
            self.references,
            self.symbol,
            self.call_path,
            self.wiring,
            self.impact,
            self.overview,
        ]

    async def ask(
        self, question: Annotated[str, Field(description="One question, in plain words.")]
    ) -> str:
        """Get the source lines that answer a question about this code, in one call: who calls
        something, what a URL or a button does, where a table is written, what a change would break,
        or how something works. Try this first: it picks the right look-ups, and gives the code."""
        check_prompt(question, "The question")
        self._service.start_upkeep()
        async with self._service.workspace.as_of_now(surely=True):
            known = await prime(self._service.index, question, Shown())
            return known or plain(await self._service.index.query(_no_match))

    async def search(
        self,
        query: Annotated[str, Field(description="Plain words, names, or a bug report.")],
        skip: Skip = 0,
    ) -> str:
        """Find the functions and classes that deal with something, best first. Use this instead of
        grep when you do not know the exact name: it splits identifiers, ranks declarations above
        mentions and source above tests, and gives each result's range of lines to read."""
        [matches] = await self._query(Search(query, RANKED_HITS))
        return search_page(matches, Shown(), skip)

    async def callers(self, symbol: SymbolName, skip: Skip = 0) -> str:
        """List who calls a function or method. Use this instead of grepping for its name: it
        follows imports, aliases and inheritance, rules out other functions of the same name, and
        marks each call as confirmed or possible, with the function that it is in."""
        check_prompt(symbol, "The symbol")
        return await self._reply(Uses(symbol), skip)

    async def references(self, symbol: SymbolName, skip: Skip = 0) -> str:
        """List the uses of a class, function, field or constant: calls, reads, writes and imports.
        Use this instead of grep before a rename or removal: it leaves out unrelated things of the
        same name, and lists strings, templates and comments apart."""
        check_prompt(symbol, "The symbol")
        return await self._reply(Uses(symbol), skip)

    async def symbol(self, symbol: SymbolName, section: OneSection = None, skip: Skip = 0) -> str:
        """Report on a symbol or file in one call: its definition, callers, callees, overrides, the
        tests that reach it, what a change could break, and its latest commits. Use this before
        editing unfamiliar code, in place of several rounds of grep and read."""
        check_prompt(symbol, "The symbol")
        if section:
            return await self._reply(Explore(symbol, (section,)), skip)
        return reply(await self._query(Explore(symbol, _REPORT)), Shown(), skip)

    async def call_path(self, start: SymbolName, end: SymbolName) -> str:
        """Show a chain of calls that leads from one function to another, with the line of each
        hop. Use this for "how does A reach B?", which would take a grep for every hop."""
        check_prompt(start, "The start")
        check_prompt(end, "The end")
        return await self._reply(CallPath(start, end))

    async def wiring(self, target: WireName, skip: Skip = 0) -> str:
        """Follow a route, event, job, table or setting to all the code that declares, handles,
        sends, reads or writes it, across languages. Use this instead of grepping for a URL: it
        applies route prefixes, and shows the guards, the handler, and what that calls and
        writes."""
        check_prompt(target, "The target")
        return await self._reply(Wiring(target), skip)

    async def impact(self, base: Base = "", section: ImpactSection = None, skip: Skip = 0) -> str:
        """Say what the current changes affect: the changed symbols, callers left behind by a
        removal, rename or new signature, the routes and jobs that reach them, and the tests to
        run. Call this after editing, and before a review. `HEAD` gives only uncommitted work."""
        check_prompt(base or "HEAD", "The base")
        return await self._reply(Impact(base, section), skip)

    async def overview(self) -> str:
        """Say what the project is, its main parts and its entry points. Call this first in a
        project that is new to you, instead of listing folders and opening files."""
        return await self._reply(Overview())

    async def explore(
        self,
        prompts: Annotated[
            list[str], Field(description="One self-contained question for each explorer.")
        ],
        context: Context,
    ) -> str:
        """Send out read-only explorers in parallel, one for each prompt, and get only their short
        reports. Use this for broad questions that would fill your context with files. A citation
        is marked "(not read)" unless its explorer was shown those lines. This is slower than the
        other tools, and spends tokens of the user's model."""
        run = await self._run(Request(kind="explore", prompts=prompts), context)
        state = run.state
        reports = fold(
            [c for c in state.children if c.parent is None], run.settings.max_report_bytes
        )
        whole = f"\n\nThe whole reports: {state.report_uri}"
        return reports + whole if CUT in reports and state.report_uri else reports

    async def sweep(
        self,
        question: Annotated[str, Field(description="A yes-or-no question about one item.")],
        over: Annotated[str, Field(description=f"The items: {SETS}.")],
        context: Context,
        report: Annotated[
            Literal["yes", "no"] | None,
            Field(description="The answer whose items to list. By default, the rarer."),
        ] = None,
    ) -> str:
        """Ask one question about every route, caller, implementation, changed symbol, file or
        match, with none skipped, and get the counts and the exceptions. Use this for "does each
        of them…?" over more code than you can read. It spends tokens of the user's model, but
        only on items that changed since it was last asked. With no model it lists the items."""
        run = await self._run(Request(kind="sweep", prompts=[question], over=over), context)
        state = run.state
        parts = [sweeps.digest(state, at, report) for at in state.sweeps]
        table = state.report_uri and f"The whole table: {state.report_uri}"
        return "\n".join(filter(None, [*parts, state.cause, table]))

    async def _run(self, request: Request, context: Context) -> Run:
        progress = Progress(context)
        run = self._service.run(request, progress)
        try:
            await progress.until_done(run)
        finally:
            run.cancel()
        if run.state.status in ("failed", "stalled"):
            raise OutriderError(run.state.cause or "Every explorer failed.")
        return run

    async def _reply(self, intent: Intent | Impact, skip: int = 0) -> str:
        try:
            return reply(await self._query(intent), Shown(), skip)
        except UnknownSymbol as error:
            return f"No match. {error}"

    async def _query(self, intent: Intent | Impact) -> list[Section]:
        """Agents start their servers in every session, so nothing is indexed before a call."""
        self._service.start_upkeep()
        async with self._service.workspace.as_of_now(surely=True):
            return await self._service.query(intent)


def _no_match(snapshot: Snapshot) -> Phrase:
    advice = "No match. Name a symbol, or try words that the code itself uses."
    return unseen.none(snapshot, advice, only_code=False)
