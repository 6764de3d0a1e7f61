"""A run's prompts, for a client that does not show them itself."""

from __future__ import annotations

import asyncio
import contextlib
import tempfile
from pathlib import Path

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from outrider.base.folders import reports_folder
from outrider.base.runs import RunState
from outrider.base.user import Prompt
from outrider.lsp.connection import plain
from outrider.lsp.session import Session
from outrider.reports.markdown import fence, prose

_LATER = "Let me read it first"
_BY_ACTION = "Answer with a code action."
_INLINE = 200
"""Characters of a one-line command that a message is trusted to show whole."""


class Prompts:
    """Shows one run's prompt for as long as the run waits for it."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._shown: dict[int, asyncio.Task[None]] = {}

    def update(self, run: RunState) -> None:
        for number in self._shown.keys() - {prompt.id for prompt in run.asking}:
            self._shown.pop(number).cancel()
        for prompt in run.asking:
            if prompt.id not in self._shown:
                self._shown[prompt.id] = self._session.spawn(self._ask(run.run, prompt))

    async def _ask(self, run: str, prompt: Prompt) -> None:
        session, detail = self._session, prompt.detail
        with contextlib.ExitStack() as files:
            fits = len(detail) <= _INLINE and "\n" not in detail and plain(detail) == detail
            opened = not fits and await self._open(prompt, files)
            later = [_LATER] if opened and session.lists_actions else []
            parts = [prompt.title, prompt.note, "" if opened else detail]
            message = "\n".join(filter(None, parts))
            params = lsp.ShowMessageRequestParams(
                lsp.MessageType.Info,
                f"Outrider: {plain(message)}",
                [lsp.MessageActionItem(plain(title)) for title in (*prompt.options, *later)],
            )
            try:
                chosen = await session.window_show_message_request_async(params)
            except JsonRpcException:
                chosen, by_action = None, session.lists_actions
                # Such an editor may have only one line for a message.
                if by_action and (opened or await self._open(prompt, files)):
                    message = prompt.title
            else:
                by_action = bool(chosen and chosen.title in later)
            if by_action:
                session.say(f"{_BY_ACTION} {message}", lsp.MessageType.Info)
                await asyncio.Event().wait()
            options = {plain(option): option for option in prompt.options}
            session.answer(run, prompt.id, options.get(chosen.title) if chosen else None)

    async def _open(self, prompt: Prompt, files: contextlib.ExitStack) -> bool:
        try:
            file = await asyncio.to_thread(_written, prompt)
        except OSError:
            return False
        files.callback(_delete, file)
        return await self._session.show(file.as_uri(), take_focus=True)


def _delete(file: Path) -> None:
    with contextlib.suppress(OSError):  # Windows refuses while another program has it open
        file.unlink()


def _written(prompt: Prompt) -> Path:
    """A private file beside the reports, where editors attach the server and list its actions."""
    lines = prompt.detail.removesuffix("\n").split("\n")
    detail = fence(lines, "edit.diff" if prompt.kind == "edit" else "") if prompt.detail else ""
    blocks = [f"# {prose(prompt.title)}", prose(prompt.note), detail, f"*{_BY_ACTION}*\n"]
    reports_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(
        prefix="asking-", suffix=".md", dir=reports_folder(), delete=False
    ) as stream:
        stream.write("\n\n".join(filter(None, blocks)).encode(errors="replace"))
    return Path(stream.name)
