"""All that one agent can reach."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from outrider.agent.actions import Actions
from outrider.agent.catalogue import ToolName
from outrider.base.sweeps import Answer
from outrider.citations.shown import Shown
from outrider.fanout.budget import Account
from outrider.fanout.run import Node
from outrider.index.index import Index

Delegate = Callable[["Deps", list[str], str, list[ToolName] | None], Awaitable[str]]


@dataclass
class Deps:
    index: Index
    shown: Shown
    node: Node[Any]
    tools: frozenset[ToolName]
    delegate: Delegate | None
    account: Account
    actions: Actions | None
    """None for an agent that only reads."""
    kinds: dict[str, frozenset[ToolName]] = field(default_factory=dict)
    """The kinds of child that it may send out, each with the tools that it can give one."""
    sweep: Callable[[Deps, str, str, Answer | None], Awaitable[str]] | None = None
    review: Callable[[Deps, str, int], Awaitable[str]] | None = None
    """What a reviewer gets for `diff`, given its base and `skip`."""
    looked: Shown = field(default_factory=Shown)
    """What its tools have shown it during this run."""
    written: str = ""
    """The latest text from its model, which may be unfinished."""
    reads: Shown = field(default_factory=Shown)
    """What `read` has put in the agent's context during this run."""
    room: int = 1_000_000
    """The most characters that a tool's result may have, to fit the model's window."""
    least_output: int = 0
    """Output tokens that are worth waiting for, because a response with fewer was cut off."""
    draft: str = ""
    """A report that was sent back for another try, kept in case that try fails."""
