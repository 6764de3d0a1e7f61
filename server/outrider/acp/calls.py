"""A run's children, tool calls, commands and approvals, as the protocol's tool calls."""

from __future__ import annotations

from typing import Any

from acp import schema

from outrider.acp.editor import Editor
from outrider.base.printable import one_line, printable
from outrider.base.runs import ChildState, Command, RunState, ToolEndEvent, ToolEvent
from outrider.base.user import Prompt
from outrider.reports import report
from outrider.reports.commands import last_lines
from outrider.reports.links import linked_in_place
from outrider.reports.markdown import fence, prose

Change = schema.ToolCallStart | schema.ToolCallProgress
_STATUSES = {
    "queued": "pending",
    "running": "in_progress",
    "completed": "completed",
    "partial": "completed",
}
_KINDS = {
    "read": "read",
    "diff": "read",
    "glob": "search",
    "grep": "search",
    "lsp": "search",
    "edit": "edit",
    "shell": "execute",
}
_OUTPUT_LINES = 40


class Calls:
    """Each method returns the update that the editor lacks, if there is one."""

    def __init__(self, editor: Editor, run: RunState) -> None:
        self._editor, self._run = editor, run
        self._sent: dict[str, dict[str, Any]] = {}
        self._open: set[int] = set()
        """The main agent's calls that have not ended."""

    def child(self, child: ChildState) -> list[Change]:
        """While it works, its step. Then its report, unless the index wrote that as the answer."""
        written = linked_in_place(child.report, child.citations) if child.model else ""
        texts = [prose(child.step)] if child.live else [report.note(child), written]
        cited = [(at.path, at.line + at.moved) for at in child.citations if at.verified]
        return self._set(
            f"child-{child.id}",
            title=one_line(child.prompt, 200),
            kind="search",
            status=_STATUSES.get(child.status, "failed"),
            content=_texts(*texts, "" if child.live else prose(str(child.usage))),
            **self._locations(cited),
        )

    def began(self, event: ToolEvent) -> list[Change]:
        """A child's call only moves that child's location."""
        where = self._locations([event.place] if event.place else [])
        if event.child is not None:
            return self._set(f"child-{event.child}", **where)
        self._open.add(event.id)
        kind = _KINDS.get(event.call.partition(" ")[0], "other")
        return self._set(event.id, title=event.call, kind=kind, status="in_progress", **where)

    def ended(self, event: ToolEndEvent) -> list[Change]:
        if event.child is not None:
            return []
        self._open.discard(event.id)
        if any(command.id == event.id for command in self._run.commands):
            return []
        if event.error:
            return self._set(event.id, status="failed", content=_texts(prose(event.error)))
        return self._set(event.id, status="completed")

    def command(self, command: Command) -> list[Change]:
        lines, is_live = last_lines(command, _OUTPUT_LINES), command.status == "running"
        ending = "" if is_live else " ".join([f"{command.ending}.", *command.notes])
        return self._set(
            command.id,
            title=one_line(command.command, 200),
            kind="execute",
            status="in_progress"
            if is_live
            else "failed"
            if command.exit_status != 0
            else "completed",
            content=_texts(fence(lines) if lines else "", prose(ending)),
        )

    def asking(self, prompt: Prompt) -> tuple[list[Change], schema.ToolCallUpdate]:
        """The call to ask about: the one that the main agent is making, if that is clear."""
        key = next(iter(self._open)) if len(self._open) == 1 else f"prompt-{prompt.id}"
        content: list[Any] = _texts(prose(prompt.note))
        if change := prompt.change:
            content.append(
                schema.FileEditToolCallContent(
                    path=self._editor.file(change.path),
                    old_text=change.before,
                    new_text=change.after,
                )
            )
        elif prompt.detail:
            content += _texts(fence(printable(prompt.detail).split("\n")))
        kind = {"edit": "edit", "command": "execute"}.get(prompt.kind, "other")
        changes = self._set(key, title=prompt.title, kind=kind, status="pending", content=content)
        return changes, schema.ToolCallUpdate(**self._sent[self._id(key)])

    def answered(self, call: schema.ToolCallUpdate) -> list[Change]:
        key = call.tool_call_id.partition("/")[2]
        return self._set(key, status="in_progress" if key.isdigit() else "completed")

    def _set(self, key: int | str, **fields: Any) -> list[Change]:
        call = self._id(key)
        if call not in self._sent:
            self._sent[call] = {"tool_call_id": call, **fields}
            return [schema.ToolCallStart(**self._sent[call])]
        news = {name: new for name, new in fields.items() if self._sent[call].get(name) != new}
        self._sent[call] |= news
        return [schema.ToolCallProgress(tool_call_id=call, **news)] if news else []

    def _id(self, key: int | str) -> str:
        return f"{self._run.run}/{key}"

    def _locations(self, places: list[tuple[str, int]]) -> dict[str, list[schema.ToolCallLocation]]:
        """The field that lists them. With none there is no field, so the earlier ones stay."""
        found = [
            schema.ToolCallLocation(path=self._editor.file(path), line=max(line, 1))
            for path, line in dict.fromkeys(places)
            if path in self._editor.workspace
        ]
        return {"locations": found} if found else {}


def _texts(*markdown: str) -> list[schema.ContentToolCallContent]:
    text = "\n\n".join(filter(None, markdown))
    return [schema.ContentToolCallContent(content=schema.TextContentBlock(text=text))] * bool(text)
