"""An agent's means to change things, each behind the user's permission. Explorers have none."""

from __future__ import annotations

import asyncio
import logging
from dataclasses import dataclass
from typing import Any

from outrider.agent.permissions import Rules, Verdict
from outrider.agent.remote_sandbox import open_shell
from outrider.base.errors import OutriderError
from outrider.base.printable import counted, one_line, printable
from outrider.base.user import Edit, Prompt
from outrider.fanout.run import Node
from outrider.sandbox.opening import unconfined
from outrider.sandbox.shell import NoSandbox, Ran, Shell
from outrider.workspace import editing
from outrider.workspace.files import Workspace

_AUTOMATIC = "Start, and auto-approve workers in this run"
_BY_RULE = "the mode or a deny rule forbids it"
_PLAINLY = (
    " If it runs nothing forbidden, write it without expansions, which rules cannot see into."
)


@dataclass
class Actions:
    """A child's never prompt: what would need approval is denied, logged and told to it."""

    workspace: Workspace
    rules: Rules
    node: Node[Any]
    _shell: Shell | None = None

    async def edit(self, edit: Edit) -> None:
        run = self.node.run
        before = await asyncio.to_thread(editing.current, self.workspace, edit)
        title = f"{'Edit' if edit.digest else 'Create'} {edit.path}"
        diff = editing.diff(before, edit)
        prompt = Prompt(kind="edit", title=title, detail=diff, options=["Apply", "Reject"])
        await self._permit(self.rules.edit(edit.path, by_child=bool(self.node.depth)), prompt)
        if run.prompter.user is None:
            raise OutriderError("Files cannot be changed from here.")
        try:
            await run.prompter.user.apply(edit)
        except OutriderError as error:
            self._denied(prompt, str(error).partition(". ")[0].rstrip("."))
            raise
        run.state.edited = list(dict.fromkeys([*run.state.edited, edit.path]))
        run.changed()

    async def command(
        self, verdict: Verdict, command: str, seconds: float, *, outside: bool
    ) -> Ran:
        prompt = Prompt(
            kind="command", title="Run a command", detail=command, options=["Run", "Deny"]
        )
        if self.node.depth:
            # The user approved a worker's commands, in its sandbox, when they let it start.
            if outside or verdict == "deny":
                raise self._denied(
                    prompt, "a worker cannot leave its sandbox" if outside else _BY_RULE
                )
            return await (await self._sandbox()).run(command, seconds)
        shell, why = None, ""
        try:
            shell = None if outside else await self._sandbox()
        except NoSandbox as error:
            why = f" {error}"
        if shell is None:  # no mode or rule stands in for the user here
            shell, verdict = unconfined(self.workspace), "deny" if verdict == "deny" else "ask"
            prompt.title += " outside the sandbox"
        prompt.note = f"Runs {shell.where}.{why}"
        await self._permit(verdict, prompt)
        try:
            return await shell.run(command, seconds)
        finally:
            await asyncio.to_thread(self.workspace.refresh)

    async def start_workers(self, prompts: list[str], tools: frozenset[str]) -> None:
        run, notes = self.node.run, []
        prompt = Prompt(
            kind="workers",
            title=f"Start {counted(len(prompts), 'worker')}",
            detail="\n\n".join(f"{number}. {task}" for number, task in enumerate(prompts, 1)),
            options=["Start", _AUTOMATIC, "Deny"],
        )
        if "shell" in tools:
            try:
                sample = await open_shell(self.workspace, run.settings, writable=False)
            except NoSandbox as error:
                raise self._denied(prompt, str(error).rstrip(".")) from None
            notes.append(f"Each runs any commands {sample.where}.")
            await sample.close()
        if "edit" in tools:
            notes.append(
                "They can edit your files if you auto-approve, or a rule or the mode allows it."
            )
        prompt.note = " ".join(notes)
        run.prompter.approves_workers |= (
            await self._permit(self.rules.workers(), prompt) == _AUTOMATIC
        )

    async def close(self) -> None:
        try:
            if self._shell:
                await self._shell.close()
        except OutriderError as error:  # the agent's report must not be lost over this
            logging.getLogger(__name__).warning("Cannot close a sandbox: %s", error)

    async def _sandbox(self) -> Shell:
        if self._shell is None:
            settings, writable = self.node.run.settings, not self.node.depth
            self._shell = await open_shell(self.workspace, settings, writable=writable)
        return self._shell

    async def _permit(self, verdict: Verdict, prompt: Prompt) -> str | None:
        """The user's answer, if they had to be asked. The last option is the refusal."""
        prompter = self.node.run.prompter
        covered = prompter.approves_workers and (self.node.depth or prompt.kind == "workers")
        if verdict == "deny":
            raise self._denied(prompt, _BY_RULE)
        if verdict == "allow" or covered:
            return None
        if self.node.depth:
            raise self._denied(prompt, "it needs approval, and a worker cannot ask for that")
        if prompter.user is None or not prompter.user.is_present:
            raise self._denied(prompt, "it needs approval, and there is nobody to ask")
        prompt.title, prompt.detail = one_line(prompt.title, 300), printable(prompt.detail)
        self.node.doing("waiting for your approval")
        if (answer := await prompter.ask(prompt)) not in prompt.options[:-1]:
            raise self._denied(prompt, "the user declined")
        self.node.doing(prompt.title)
        return answer

    def _denied(self, prompt: Prompt, reason: str) -> OutriderError:
        what = prompt.title
        if prompt.kind == "command":
            what = what.replace("a command", one_line(prompt.detail.replace("\n", " ⏎ "), 200))
        who = f"Child {self.node.child_id}: " if self.node.depth else ""
        self.node.run.state.denied.append(f"{who}{one_line(what, 300)}: {reason}.")
        self.node.run.changed()
        unclear = prompt.kind == "command" and reason == _BY_RULE and self.rules.mode != "plan"
        advice = _PLAINLY if unclear and set(prompt.detail) & set("$`{") else ""
        return OutriderError(f"Not done: {reason}. Do not try to get round this.{advice}")
