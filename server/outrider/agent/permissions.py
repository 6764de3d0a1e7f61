"""What the user's mode and rules allow. A deny rule beats all else, for children too."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import Any, Literal, get_args

from pydantic_ai import RunContext, ToolDefinition
from pydantic_ai.exceptions import ApprovalRequired, SkipToolExecution, UserError
from pydantic_ai.messages import ToolCallPart
from pydantic_ai_harness.permissions import PermissionRule, Permissions, parse_permission_rule

from outrider.agent.catalogue import ToolName
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings
from outrider.workspace.ignoring import OWN_IGNORE_FILE

Verdict = Literal["allow", "ask", "deny"]
_RULE = re.compile(r"(\w+)(?:\((.+)\))?")


class Rules:
    def __init__(self, settings: Settings) -> None:
        self.mode = settings.mode
        self.denied_tools: set[str] = set()
        self._paths: dict[str, list[str]] = {"allow": [], "deny": []}
        self._commands: dict[str, list[PermissionRule[Any]]] = {"allow": [], "deny": []}
        for rule in settings.allow:
            self._add("allow", rule)
        for rule in settings.deny:
            self._add("deny", rule)

    def edit(self, path: str, *, by_child: bool) -> Verdict:
        """A deny rule covers a file or folder at any depth and in any case."""
        folded = f"/{path}/".lower()
        if self.mode == "plan" or any(
            fnmatchcase(folded, f"*/{glob}/*".lower()) for glob in self._paths["deny"]
        ):
            return "deny"
        if path.rpartition("/")[2].lower() in (".gitignore", OWN_IGNORE_FILE):
            return "deny" if by_child else "ask"  # changing one changes what may be read
        allowed = any(fnmatchcase(f"{path}/", f"{glob}/*") for glob in self._paths["allow"])
        return "allow" if allowed or self.mode in ("edit", "bypass") else "ask"

    async def command(self, context: RunContext[Any], command: str) -> Verdict:
        """A command that could hide a denied one, as with `$(…)` or `sh -c`, is denied too."""
        if self.mode == "plan" or not await _passes(
            context, "full", self._commands["deny"], command
        ):
            return "deny"
        allowed = await _passes(context, "read-only", self._commands["allow"], command)
        return "allow" if allowed or self.mode == "bypass" else "ask"

    def workers(self) -> Verdict:
        return "deny" if self.mode == "plan" else "allow" if self.mode == "bypass" else "ask"

    def _add(self, verdict: Literal["allow", "deny"], rule: str) -> None:
        name, inner = found.groups() if (found := _RULE.fullmatch(rule.strip())) else (None, None)
        if name == "edit":
            glob = (inner or "*").removeprefix("./").rstrip("/")
            if not glob or re.search(r"^[/~]|^\w:|\\|(^|/)\.\.(/|$)", glob):
                raise _bad(verdict, rule)
            self._paths[verdict].append(glob.removeprefix("**/") if verdict == "deny" else glob)
        elif name == "shell":
            try:
                parsed = parse_permission_rule(f"Bash({inner}:*)" if inner else "Bash", verdict)
            except UserError:
                raise _bad(verdict, rule) from None
            self._commands[verdict].append(parsed)
        elif name not in get_args(ToolName) or inner or verdict == "allow":
            raise _bad(verdict, rule)
        if verdict == "deny" and name and not inner:
            self.denied_tools.add(name)


async def _passes(
    context: RunContext[Any],
    mode: Literal["full", "read-only"],
    rules: list[PermissionRule[Any]],
    command: str,
) -> bool:
    """The harness splits a command at its operators, and judges each part."""
    shell = ToolDefinition(
        name="shell", metadata={"code_arg_language": "shell", "code_arg_name": "command"}
    )
    try:
        await Permissions[Any](mode, rules=rules, ask_commands=()).before_tool_execute(
            context, call=ToolCallPart("shell"), tool_def=shell, args={"command": command}
        )
    except (ApprovalRequired, SkipToolExecution):
        return False
    return True


def _bad(verdict: str, rule: str) -> OutriderError:
    return OutriderError(
        f"Bad `{verdict}` rule {rule!r}. Write shell(WORDS) for one command's first words, or "
        "edit(GLOB) with a path relative to the workspace. `deny` also takes a tool's name."
    )
