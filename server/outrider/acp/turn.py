"""Showing one run in the chat, as it happens or from the store."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from itertools import takewhile
from typing import Literal

from acp import schema
from msgspec.structs import replace

from outrider.acp.calls import Calls
from outrider.acp.editor import Editor, Update
from outrider.acp.message import Message
from outrider.base.citation import Citation
from outrider.base.runs import (
    ChildEvent,
    CommandEvent,
    Event,
    Listener,
    RunEvent,
    RunState,
    TextEvent,
    ToolEndEvent,
    ToolEvent,
)
from outrider.base.user import Prompt, Todo
from outrider.citations.check import check
from outrider.fanout.run import Run
from outrider.reports import report, sweeps
from outrider.reports.links import linked_in_place
from outrider.reports.markdown import prose

_IN_THE_CHAT = "Answer in the chat"
_TODO_STATUSES: dict[str, Literal["pending", "in_progress", "completed"]] = {
    "pending": "pending",
    "doing": "in_progress",
    "done": "completed",
}


class Turn:
    """A run and its listener. States are live, so each event is converted as it is heard."""

    def __init__(self, editor: Editor, start: Callable[[Listener], Run]) -> None:
        self._editor = editor
        self._queue: asyncio.Queue[Update | TextEvent | _Asked | None] = asyncio.Queue()
        self._message, self._draft = Message(), ""
        self._has_grown = False
        """Whether the answer may have gained a whole block since it was last sent."""
        self._todos: list[Todo] = []
        self._asked: dict[int, schema.ToolCallUpdate] = {}
        self._waiting: dict[int, asyncio.Task[None]] = {}
        self.run = start(self._hear)
        self._calls = Calls(editor, self.run.state)

    async def show(self) -> None:
        """Send updates until the run has ended. If that is interrupted, the run is stopped."""
        try:
            while (item := await self._queue.get()) is not None:
                await self._send(item)
                if self._has_grown and self._queue.empty():
                    await self._send_growth()
            await self.run.done.wait()
            await self._editor.say(await asyncio.to_thread(_ending, self._message, self.run.state))
        finally:
            self.run.cancel()
            for task in self._waiting.values():
                task.cancel()

    def _hear(self, event: Event) -> None:
        match event:
            case TextEvent():
                self._put(event)
            case ChildEvent(state=child):
                self._put(*self._calls.child(child))
                self._has_grown |= not (child.live or self.run.state.model)
            case CommandEvent(state=command):
                self._put(*self._calls.command(command))
            case ToolEvent():
                self._put(*self._calls.began(event))
            case ToolEndEvent():
                self._put(*self._calls.ended(event))
            case RunEvent(state=state):
                self._hear_run(state)

    def _hear_run(self, state: RunState) -> None:
        if state.todos != self._todos:
            self._todos = list(state.todos)
            self._put(_plan(state.todos))
        for number in self._asked.keys() - {prompt.id for prompt in state.asking}:
            self._put(*self._calls.answered(self._asked.pop(number)))
        for prompt in state.asking:
            if prompt.id not in self._asked:
                changes, self._asked[prompt.id] = self._calls.asking(prompt)
                self._put(*changes, (prompt, self._asked[prompt.id]))
        if not state.live:
            self._put(None)

    def _put(self, *items: Update | TextEvent | _Asked | None) -> None:
        for item in items:
            self._queue.put_nowait(item)

    async def _send(self, item: Update | TextEvent | _Asked) -> None:
        if isinstance(item, TextEvent):
            if item.restart:
                self._draft = ""
                await self._editor.say(self._message.withdraw())
            self._has_grown |= "\n" in self._draft[-1:] + item.text
            self._draft += item.text
        elif isinstance(item, tuple):
            self._waiting[item[0].id] = asyncio.create_task(self._ask(*item))
        else:
            if self._draft and isinstance(item, schema.ToolCallStart):  # it was only a remark
                await self._editor.say(await self._checked(self._message.whole))
                self._message, self._draft = Message(), ""
            await self._editor.send(item)

    async def _send_growth(self) -> None:
        self._has_grown, state = False, self.run.state
        if self._draft:
            await self._editor.say(await self._checked(self._message.growing))
        elif ready := list(takewhile(lambda at: at.sections and not at.live, state.children)):
            text = f"{report.NO_MODEL}\n\n{report.sections(ready)}"
            more = await asyncio.to_thread(self._message.growing, text, report.all_citations(ready))
            await self._editor.say(more)

    async def _checked(self, add: Callable[[str, list[Citation]], str]) -> str:
        """Check the main agent's text so far, and add it to the message."""
        assert self.run.shown is not None
        shown, workspace = self.run.shown.copy(), self._editor.workspace
        checked = await asyncio.to_thread(check, self._draft, shown, workspace)
        return await asyncio.to_thread(add, checked.markdown, checked.citations)

    async def _ask(self, prompt: Prompt, call: schema.ToolCallUpdate) -> None:
        """No answer can be typed here. Given none, the agent ends its turn with its question."""
        options = prompt.options + [_IN_THE_CHAT] * (prompt.kind == "question")
        answer = await self._editor.choose(call, options) if prompt.options else None
        self.run.prompter.answer(prompt.id, answer if answer in prompt.options else None)


_Asked = tuple[Prompt, schema.ToolCallUpdate]


async def replay(editor: Editor, run: RunState) -> None:
    """Show a stored run: its question, children, commands and answer."""
    question = schema.TextContentBlock(text=run.title)
    links = [schema.ResourceContentBlock(name=at.label, uri=at.uri) for at in run.attachments]
    await editor.send(schema.UserMessageChunk(content=question))
    await editor.send(*(schema.UserMessageChunk(content=link) for link in links))
    calls = Calls(editor, run)
    for child in run.children:
        await editor.send(*calls.child(child))
    for command in run.commands:
        await editor.send(*calls.command(command))
    await editor.say(await asyncio.to_thread(_ending, Message(), run))


def _ending(message: Message, run: RunState) -> str:
    """The rest of the answer, any sweeps, what the run did, how it ended, and its totals."""
    answer = run.answer or report.sections([child for child in run.reporters if child.report])
    citations = report.all_citations([*run.children, run])
    findings = [
        Citation(path=at.path, line=at.line, end_line=at.line, verified=True, uri=at.uri)
        for at in run.findings or []
    ]
    # Each command has been shown as a tool call.
    actions = linked_in_place(report.actions(replace(run, commands=[])), findings)
    tables = "" if run.request.kind == "sweep" else sweeps.tables(run)
    tables = linked_in_place(tables, sweeps.citations(run))
    note = report.note(run) or prose(run.cause or "")
    blocks = filter(None, [tables, actions, note, f"*{prose(report.summary(run))}*"])
    return message.whole(answer, citations) + "".join(f"{block}\n\n" for block in blocks)


def _plan(todos: list[Todo]) -> schema.AgentPlanUpdate:
    entries = [
        schema.PlanEntry(
            content=prose(at.text), priority="medium", status=_TODO_STATUSES[at.status]
        )
        for at in todos
    ]
    return schema.AgentPlanUpdate(entries=entries)
