"""The helpers for tests of wires. Each takes a tree as `tests.trees.parse_tree` reads it."""

import textwrap
from contextlib import contextmanager

from outrider.index.snapshot import Snapshot
from outrider.index.wiring import queries
from tests.index.checks import store_of


def check(tree, expected, kind="route", name=""):
    """The wires of a kind are exactly these lines, in any order unless a name is asked for.

    A route reads `GET /items/{id} -> handler [guard, guard]`. Any other end follows on a line of
    its own, such as `  sends app.js:3`. One that is only possible has `?` after it.
    """
    with snapshot_of(tree) as snapshot:
        found = [described(wire) for wire in queries.wires(snapshot, kind, name)]
    wanted = textwrap.dedent(expected).strip().replace("\n  ", "\0").splitlines()
    wanted = [wire.replace("\0", "\n  ") for wire in wanted]
    assert (found if name else sorted(found)) == (wanted if name else sorted(wanted)), "\n".join(
        found
    )


def wiring(tree, kind="route"):
    with snapshot_of(tree) as snapshot:
        return queries.wiring(snapshot, kind)


@contextmanager
def snapshot_of(tree):
    with store_of(tree) as store:
        yield Snapshot(store, lambda _words, _limit: [])


def described(wire):
    title, ends = wire.name, list(wire.ends)
    if wire.kind == "route":
        handlers = [_handler(end) for end in wire.having("handles")]
        guards = ", ".join(guard.name for guard in wire.guards)
        title += f" -> {' | '.join(handlers) or '?'}" + f" [{guards}]" * bool(guards)
        ends = wire.having("sends")
    lines = (f"  {end.role} {end.path}:{end.line}" + "?" * (not end.confirmed) for end in ends)
    return "\n".join([title, *lines])


def _handler(end):
    is_named = end.symbol and end.symbol.span.line == end.line
    return end.symbol.qualified if is_named else f"{end.path}:{end.line}"
