"""Running one command where the user can see it: its output as it comes, and how it ended."""

from __future__ import annotations

import asyncio
import re
import time
from typing import Any

from outrider.base.errors import OutriderError
from outrider.base.printable import printable
from outrider.base.runs import Command, CommandEvent
from outrider.fanout.run import Node
from outrider.sandbox.shell import MAX_OUTPUT_CHARACTERS, Ran, Shell

_EVENT_SECONDS, _STORE_SECONDS = 0.2, 2
_ESCAPE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[()][0-~]|[=>78M])")
_CUT = "[earlier output left out]\n"


async def run_shown(node: Node[Any], shell: Shell, command: Command, seconds: float) -> Ran:
    """Run a command, and keep its record current in the run's state, events and store."""
    run, loop = node.run, asyncio.get_running_loop()
    tail, pending, unstored = "", None, asyncio.Event()

    def announce() -> None:
        nonlocal pending
        pending = None
        node.tell(CommandEvent(run=run.state.run, state=command))

    def show_tail() -> None:
        command.output = _CUT * (len(tail) == MAX_OUTPUT_CHARACTERS) + plain_output(tail)
        unstored.set()
        announce()

    async def keep_stored() -> None:
        """Store the output so far, so that it outlasts a crash."""
        while await unstored.wait():
            unstored.clear()
            await asyncio.shield(run.save([]))
            await asyncio.sleep(_STORE_SECONDS)

    def heard(text: str) -> None:
        nonlocal tail, pending
        tail = (tail + text)[-MAX_OUTPUT_CHARACTERS:]
        pending = pending or loop.call_later(_EVENT_SECONDS, show_tail)

    def end() -> None:
        """Also called when the agent ends, which does not wait long for a stopped command."""
        storing.cancel()
        if pending:
            pending.cancel()
        if command.ended is None:
            command.ended = time.time()
            if command.status == "running":
                command.status = "stopped"
                show_tail()
            else:
                announce()

    run.state.commands = [*run.state.commands, command]
    storing = asyncio.create_task(keep_stored())
    node.holding.callback(end)
    announce()
    try:
        await asyncio.shield(run.save([]))
        ran = await shell.run(command.command, seconds, heard)
        command.status = "timedOut" if ran.status is None else "exited"
        command.exit_status, command.output = ran.status, plain_output(ran.output)
        command.notes += [printable(note) for note in ran.notes]
    except OutriderError as error:
        tail = ""  # the sandbox may have withheld it
        command.notes.append(printable(str(error)))
        raise
    finally:
        end()
    await asyncio.shield(run.save([]))
    return ran


def plain_output(output: str) -> str:
    """Output as a terminal would leave it: no colours, and a redrawn line only in its last form."""
    lines = _ESCAPE.sub("", output).split("\n")
    return printable("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines))
