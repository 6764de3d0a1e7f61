"""Getting the user's approval for what an agent wants to do, and logging what was not done."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from outrider.agent.permissions import Rules, Verdict
from outrider.base.errors import OutriderError
from outrider.base.printable import listed, one_line, printable
from outrider.base.user import Prompt
from outrider.fanout.run import Node
from outrider.workspace.files import Workspace

_BY_RULE = "the mode or a deny rule forbids it"
_PLAINLY = (
    " If it runs nothing forbidden, write it without expansions, which rules cannot see into."
)


@dataclass
class Approvals:
    """A child never prompts: what would need approval is denied, logged and told to it."""

    workspace: Workspace
    rules: Rules
    node: Node[Any]

    async def require(self, verdict: Verdict, prompt: Prompt) -> str | None:
        """Raise unless it may be done. Returns the user's answer, if they had to be asked."""
        prompter = self.node.run.prompter
        if verdict == "deny":
            raise self.denied(prompt, _BY_RULE)
        if verdict == "allow":
            return None
        if self.node.depth:
            raise self.denied(prompt, "it needs approval, and a worker cannot ask for that")
        if not prompter.can_ask:
            raise self.denied(prompt, "it needs approval, and there is nobody to ask")
        prompt.title, prompt.detail = one_line(prompt.title, 300), printable(prompt.detail)
        self.node.doing("waiting for your approval")
        if (answer := await prompter.ask(prompt)) not in prompt.options[:-1]:
            raise self.denied(prompt, "the user declined")
        self.node.doing(prompt.title)
        return answer

    async def require_for_commands(self, verdict: Verdict, prompt: Prompt) -> str | None:
        """As `require`, but the prompt names unsaved files and, if the editor can, saves them."""
        user, go = self.node.run.prompter.user, prompt.options[0]
        save = f"Save and {go.lower()}"
        if unsaved := self.unsaved():
            prompt.unsaved = unsaved
            prompt.note += f" Commands do not see your unsaved changes in {listed(unsaved)}."
            if user and user.can_save:
                prompt.options[:1] = [save, f"{go} without saving"]
        answer = await self.require(verdict, prompt)
        if user and answer == save:
            try:
                await user.save(self.workspace, unsaved)
            except OutriderError as error:
                raise self.denied(prompt, str(error).rstrip(".")) from None
        return answer

    def unsaved(self) -> list[str]:
        """The files that hold the user's unsaved typing."""
        return sorted(path for path in self.workspace.buffers() if path in self.workspace)

    def denied(self, prompt: Prompt, reason: str) -> OutriderError:
        """Log that something was not done, and return the error that tells the model."""
        what = prompt.title
        if prompt.kind == "command":
            what = what.replace("a command", one_line(prompt.detail.replace("\n", " ⏎ "), 200))
        who = f"Child {self.node.child_id}: " if self.node.depth else ""
        self.node.run.state.denied.append(f"{who}{one_line(what, 300)}: {reason}.")
        self.node.run.changed()
        unclear = prompt.kind == "command" and reason == _BY_RULE and self.rules.mode != "plan"
        advice = _PLAINLY if unclear and set(prompt.detail) & set("$`{") else ""
        return OutriderError(f"Not done: {reason}. Do not try to get round this.{advice}")
