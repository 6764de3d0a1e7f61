"""An agent's commands and workers, each behind the user's permission. Explorers have neither."""

from __future__ import annotations

import asyncio
import logging
import time
from typing import Any

from outrider.agent.approvals import Approvals
from outrider.agent.commands import run_shown
from outrider.agent.permissions import Rules, Verdict
from outrider.agent.remote_sandbox import open_shell
from outrider.base.errors import OutriderError
from outrider.base.printable import counted, listed
from outrider.base.runs import Command
from outrider.base.user import Prompt
from outrider.fanout.run import Node
from outrider.sandbox.allowed import allow
from outrider.sandbox.local import LocalShell
from outrider.sandbox.shell import NoSandbox, Ran, Shell
from outrider.workspace.files import Workspace

_AUTOMATIC = "Start, and auto-approve workers in this run"


class Actions:
    def __init__(self, workspace: Workspace, rules: Rules, node: Node[Any]) -> None:
        self.approvals = Approvals(workspace, rules, node)
        self._workspace, self._node = workspace, node
        self._shell: Shell | None = None
        self._offered: set[str] = set()
        """Hidden paths that the user has been asked about in this run."""

    async def command(
        self, verdict: Verdict, call: str, line: str, seconds: float, *, outside: bool
    ) -> Command:
        """Run a command line for the tool call with this key, and return its record.

        If it fails and names an ignored path, the user may allow that, and it runs once more.
        """
        shell, sandboxed = await self._approved_shell(verdict, line, outside=outside)
        command, ran = await self._run(shell, sandboxed, call, line, seconds)
        needed = [path for path in ran.needed if path not in self._offered]
        if needed and not self._node.depth and self._node.run.prompter.can_ask:
            try:
                await self.reveal(needed, "Allow, and run again")
            except OutriderError:
                command.notes.append(f"The user was asked, and {listed(needed)} stays hidden.")
            else:
                self._node.calls.end(call, "Ignored paths were hidden from it.")
                self._node.calls.begin(call, f"shell {line}")
                command, _ = await self._run(shell, sandboxed, call, line, seconds)
        return command

    async def reveal(self, paths: list[str], yes: str = "Allow") -> None:
        """Ask the user, in every mode, to show ignored paths to this workspace's commands."""
        self._offered.update(paths)
        prompt = Prompt(
            kind="paths",
            title=f"Let commands see {listed(paths, 3)}",
            detail="\n".join(paths),
            note="The sandbox hides ignored paths. If you allow these, commands in this workspace "
            "see them from now on, and can show them to the model. Secret files stay hidden.",
            options=[yes, "Keep hidden"],
        )
        await self.approvals.require("ask", prompt)
        await asyncio.to_thread(allow, self._workspace, paths)

    async def start_workers(self, prompts: list[str], tools: frozenset[str]) -> None:
        run, notes, require = self._node.run, [], self.approvals.require
        prompt = Prompt(
            kind="workers",
            title=f"Start {counted(len(prompts), 'worker')}",
            detail="\n\n".join(f"{number}. {task}" for number, task in enumerate(prompts, 1)),
            options=["Start", _AUTOMATIC, "Deny"],
        )
        if "shell" in tools:
            try:
                sample = await open_shell(self._workspace, run.settings, writable=False)
            except NoSandbox as error:
                raise self.approvals.denied(prompt, str(error).rstrip(".")) from None
            notes.append(f"Each runs any commands {sample.where}.")
            await sample.close()
            require = self.approvals.require_for_commands
        if "edit" in tools:
            notes.append(
                "They can edit your files if you auto-approve, or a rule or the mode allows it."
            )
        prompt.note = " ".join(notes)
        verdict = self.approvals.rules.workers()
        if verdict == "ask" and run.prompter.approves_workers:
            verdict = "allow"
        answer = await require(verdict, prompt)
        run.prompter.approves_workers |= answer == _AUTOMATIC

    async def close(self) -> None:
        try:
            if self._shell:
                await self._shell.close()
        except OutriderError as error:  # the agent's report must not be lost over this
            logging.getLogger(__name__).warning("Cannot close a sandbox: %s", error)

    async def _approved_shell(
        self, verdict: Verdict, line: str, *, outside: bool
    ) -> tuple[Shell, bool]:
        """The shell in which a command may run, and whether that is a sandbox."""
        prompt = Prompt(kind="command", title="Run a command", detail=line, options=["Run", "Deny"])
        sandboxed, why = self._node.run.settings.sandbox != "local", ""
        if self._node.depth:
            if outside:
                raise self.approvals.denied(prompt, "a worker cannot leave its sandbox")
            # The user approved a worker's commands, in its sandbox, when they let it start.
            await self.approvals.require("deny" if verdict == "deny" else "allow", prompt)
            return await self._sandbox(), sandboxed
        try:
            shell = None if outside else await self._sandbox()
        except NoSandbox as error:
            shell, why = None, f" {error}"
        if shell is None:  # no mode or rule stands in for the user here
            shell, verdict = LocalShell(self._workspace), "deny" if verdict == "deny" else "ask"
            prompt.title, sandboxed = f"{prompt.title} outside the sandbox", False
        prompt.note = f"Runs {shell.where}.{why}"
        await self.approvals.require_for_commands(verdict, prompt)
        return shell, sandboxed

    async def _run(
        self, shell: Shell, sandboxed: bool, call: str, line: str, seconds: float
    ) -> tuple[Command, Ran]:
        node, unsaved = self._node, self.approvals.unsaved()
        command = Command(
            id=node.calls.number(call),
            child=node.child_id,
            command=line,
            sandboxed=sandboxed,
            started=time.time(),
            notes=[f"It ran without the unsaved changes in {listed(unsaved)}."] if unsaved else [],
        )
        try:
            return command, await run_shown(node, shell, command, seconds)
        finally:
            if not (node.depth and sandboxed):
                await asyncio.to_thread(self._workspace.refresh)
                if user := node.run.prompter.user:
                    user.reload()

    async def _sandbox(self) -> Shell:
        if self._shell is None:
            settings, writable = self._node.run.settings, not self._node.depth
            self._shell = await open_shell(self._workspace, settings, writable=writable)
        return self._shell
