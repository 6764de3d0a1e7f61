"""What users see of a run, and the events through which it reaches them."""

from __future__ import annotations

import time
from collections.abc import Container
from typing import Any, Literal, Protocol

from msgspec import field

from outrider.base.citation import Citation, Search
from outrider.base.data import Data
from outrider.base.errors import OutriderError
from outrider.base.remedy import Remedy
from outrider.base.requests import Attached, Request
from outrider.base.sections import ReportSection
from outrider.base.sweeps import Item, Sweep
from outrider.base.tours import Step
from outrider.base.usage import Context, Usage
from outrider.base.user import Finding, Offer, Prompt, Todo, Undo

Status = Literal["queued", "running", "completed", "partial", "failed", "stalled", "cancelled"]


class State(Data, kw_only=True):
    """What a run and a child have in common."""

    status: Status = "queued"
    cause: str | None = None
    remedy: Remedy | None = None
    step: str = ""
    rate_limited: bool = False
    """Whether its present step is to wait until the model's provider takes requests again."""
    model: str | None = None
    citations: list[Citation] = field(default_factory=list)
    searches: list[Search] = field(default_factory=list)
    sections: list[ReportSection] = field(default_factory=list)
    """The whole answer or report in parts, when the index wrote any of it. Else empty."""
    usage: Usage = field(default_factory=Usage)
    started: float | None = None
    ended: float | None = None

    @property
    def live(self) -> bool:
        return self.status in ("queued", "running")

    @property
    def seconds(self) -> float:
        return (self.ended or time.time()) - self.started if self.started else 0


class ChildState(State, kw_only=True):
    id: int
    """Counts from 1 within its run."""
    parent: int | None = None
    prompt: str
    agent: str | None = None
    """Its persona, when a main agent sent it out."""
    report: str = ""
    sweep: int | None = None
    """The sweep whose items it judges, if any."""


class Command(Data, kw_only=True):
    """A shell command that an agent ran, or is running."""

    id: int
    """That of its tool call."""
    child: int | None = None
    command: str
    sandboxed: bool
    status: Literal["running", "exited", "timedOut", "stopped"] = "running"
    exit_status: int | None = None
    started: float
    ended: float | None = None
    output: str = ""
    """Stdout and stderr as plain text. The middle of a long one is left out, with a mark."""
    notes: list[str] = field(default_factory=list)
    """Sentences on what it did not see, such as hidden files and unsaved changes."""

    @property
    def ending(self) -> str:
        """Its status and time, and whose it was, in words."""
        words = {"exited": f"exit status {self.exit_status}", "timedOut": "timed out"}
        seconds = (self.ended or time.time()) - self.started
        parts = [
            words.get(self.status, self.status),
            "" if self.ended == self.started else f"{seconds:.1f} s",  # a crash hid its end
            f"by child {self.child}" if self.child else "",
            "" if self.sandboxed else "outside the sandbox",
        ]
        return ", ".join(filter(None, parts))


class RunState(State, kw_only=True):
    run: str
    conversation: str
    title: str
    tag: str | None = None
    """The client's own name for the request that started it."""
    answer: str = ""
    context: Context | None = None
    children: list[ChildState] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    """Empty unless it is a tour."""
    report_uri: str | None = None
    agent: str | None = None
    asking: list[Prompt] = field(default_factory=list)
    todos: list[Todo] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    reverted: list[str] = field(default_factory=list)
    """Those of `edited` that the user has had restored since."""
    undo: list[Undo] = field(default_factory=list)
    """One for each edit, in order. Stored, and never sent to a client."""
    commands: list[Command] = field(default_factory=list)
    denied: list[str] = field(default_factory=list)
    """What a rule, the mode or the lack of an approval kept from being done."""
    findings: list[Finding] | None = None
    """None unless it is a review."""
    offer: Offer | None = None
    sweeps: list[Sweep] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)
    """Those of all its sweeps, in order of id. One that changes is replaced."""
    request: Request = field(default_factory=Request)

    unsent = ("request", "undo")
    derived = ("revertible", "attachments", "after", "topic")

    @property
    def revertible(self) -> bool:
        """Whether it has edits that have not been reverted."""
        return any(undo.path not in self.reverted for undo in self.undo)

    @property
    def attachments(self) -> list[Attached]:
        return [Attached.of(attachment) for attachment in self.request.attachments]

    @property
    def after(self) -> tuple[str, int] | None:
        """The run and child that this retries or follows up. That run can still be resumed."""
        return self.request.after

    @property
    def topic(self) -> str | None:
        """What a tour is of, unless that is the whole project."""
        return "".join(self.request.prompts) or None if self.request.kind == "tour" else None

    def child(self, number: int) -> ChildState:
        if found := [child for child in self.children if child.id == number]:
            return found[0]
        raise OutriderError(f"Run {self.run} has no child {number}.")

    def items_of(self, sweep: Sweep) -> list[Item]:
        return [item for item in self.items if item.sweep == sweep.id]

    @property
    def reporters(self) -> list[ChildState]:
        """Its children, less those of sweeps, whose items stand for them."""
        return [child for child in self.children if child.sweep is None]

    def interrupt(self) -> None:
        """End what a process that is gone left unended."""
        self.asking = []
        for command in self.commands:
            if command.status == "running":
                command.status, command.ended = "stopped", command.started
        for state in (self, *self.children):
            if state.live:
                state.status, state.step, state.rate_limited = "failed", "", False
                state.cause = "Outrider ended before this did. Retrying pays for no finished child."
                state.ended = (
                    max((at.ended or 0 for at in self.children), default=0) or state.started
                )


class RunEvent(Data, kw_only=True):
    """The run began, changed or ended. Its children, commands and items have their own events."""

    kind: Literal["run"] = "run"
    run: str
    state: RunState

    def wire(self, *, without: Container[str] = ()) -> dict[str, Any]:
        state = self.state.wire(without=("children", "commands", "items"))
        return {"kind": self.kind, "run": self.run, "state": state}


class ChildEvent(Data, kw_only=True):
    kind: Literal["child"] = "child"
    run: str
    state: ChildState


class ItemsEvent(Data, kw_only=True):
    """Items of a sweep were listed, given to a child, or judged."""

    kind: Literal["items"] = "items"
    run: str
    items: list[Item]


class CommandEvent(Data, kw_only=True):
    """A command began, wrote more, or ended."""

    kind: Literal["command"] = "command"
    run: str
    state: Command


class ToolEvent(Data, kw_only=True):
    """An agent called a tool. A `ToolEndEvent` always follows."""

    kind: Literal["tool"] = "tool"
    run: str
    child: int | None
    id: int
    """Counts from 1 within its run."""
    call: str
    place: tuple[str, int] | None = None
    """The path and line that it names, as the model gave them."""

    unsent = ("place",)

    def __str__(self) -> str:
        return f"[{'main' if self.child is None else f'child {self.child}'}] {self.call}"


class ToolEndEvent(Data, kw_only=True):
    kind: Literal["toolEnd"] = "toolEnd"
    run: str
    child: int | None
    id: int
    seconds: float
    error: str | None
    """Why the call was refused, failed or was cut short."""


class TextEvent(Data, kw_only=True):
    """More of the main agent's answer. Its citations have not been checked yet."""

    kind: Literal["text"] = "text"
    run: str
    text: str
    restart: bool
    """The text so far was a remark before a tool call, or was rejected: replace it."""


Event = RunEvent | ChildEvent | ItemsEvent | CommandEvent | ToolEvent | ToolEndEvent | TextEvent


class Listener(Protocol):
    def __call__(self, event: Event, /) -> None:
        """Called on the event loop. States are live objects: copy what must not change."""
