"""One chat: its conversation, its persona, and what a prompt starts."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from acp import schema

from outrider.acp import commands, question
from outrider.acp.editor import Editor
from outrider.acp.turn import Turn, replay
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.base.requests import Request
from outrider.base.runs import Listener, RunState
from outrider.base.user import Offer
from outrider.fanout.run import Run
from outrider.reports.markdown import prose
from outrider.service import results
from outrider.service.addressing import addressed
from outrider.service.conversations import STILL_ANSWERING, Conversation
from outrider.service.launch import Launch
from outrider.service.reverting import revert
from outrider.service.service import Service

MODE_OPTION = "mode"


class Session:
    def __init__(self, service: Service, editor: Editor) -> None:
        self.id = editor.session
        self._service, self._editor = service, editor
        self._personas: list[results.Persona] = []
        self._persona: str | None = None
        self._is_stored = False
        self._answering = asyncio.Lock()
        self._is_stopped = False
        self._run: Run | None = None

    async def find_personas(self) -> None:
        """With no model there are none to choose from."""
        if results.status(self._service).model:
            self._personas = await results.personas(self._service)
            self._persona = self._persona or self._personas[0].name

    async def restore(self) -> None:
        """Go on with the stored conversation of this id, and with its last persona."""
        stored = await asyncio.to_thread(self._service.archive.load, self.id)
        self._is_stored, names = True, [persona.name for persona in self._personas]
        used = [run.agent for run in stored.runs if run.agent in names]
        self._persona = used[-1] if used else self._persona

    async def replay(self) -> None:
        if self._is_stored:
            for run in await asyncio.to_thread(self._service.archive.runs, self.id):
                await replay(self._editor, run)

    def modes(self) -> schema.SessionModeState | None:
        if self._persona is None:
            return None
        modes = [
            schema.SessionMode(id=at.name, name=at.name, description=at.description)
            for at in self._personas
        ]
        return schema.SessionModeState(current_mode_id=self._persona, available_modes=modes)

    def options(self) -> list[Any]:
        """The same choice as `modes`. Some editors know only one of the two forms."""
        if self._persona is None:
            return []
        choices = [
            schema.SessionConfigSelectOption(
                value=at.name, name=at.name, description=at.description
            )
            for at in self._personas
        ]
        return [
            schema.SessionConfigOptionSelect(
                id=MODE_OPTION,
                name="Persona",
                category="mode",
                current_value=self._persona,
                options=choices,
            )
        ]

    async def set_mode(self, persona: str) -> None:
        await self.find_personas()
        if persona not in (names := [at.name for at in self._personas]):
            advice = f"Choose from: {', '.join(names)}" if names else "Personas need a model"
            raise OutriderError(f"There is no mode {one_line(persona)!r}. {advice}.")
        self._persona = persona
        await self._editor.send(
            schema.CurrentModeUpdate(current_mode_id=persona),
            schema.ConfigOptionUpdate(config_options=self.options()),
        )

    async def announce_commands(self) -> None:
        """Zed refuses to send a slash command that is not listed."""
        asking = {at.name: (at.description, "a question") for at in self._personas}
        listed = [
            schema.AvailableCommand.model_validate(
                {"name": name, "description": what, "input": {"hint": hint} if hint else None}
            )
            for name, (what, hint) in (asking | commands.OFFERED).items()
        ]
        await self._editor.send(schema.AvailableCommandsUpdate(available_commands=listed))

    async def prompt(self, blocks: list[question.Block]) -> schema.PromptResponse:
        if self._answering.locked() and not self._is_stopped:
            raise OutriderError(STILL_ANSWERING)
        async with self._answering:
            self._is_stopped = False
            await self._answer(blocks)
            return schema.PromptResponse(
                stop_reason="cancelled" if self._is_stopped else "end_turn"
            )

    async def stop(self) -> None:
        """Stop the prompt that is being answered, and wait until its run is stored."""
        self._is_stopped = True
        if self._run:
            self._run.cancel()
            await self._run.done.wait()

    async def _answer(self, blocks: list[question.Block]) -> None:
        service, editor = self._service, self._editor
        service.workspace.ask_editor = editor.fetch
        await asyncio.to_thread(service.workspace.refresh)
        await editor.fetch_again()
        text, attachments = await question.read(editor, blocks)
        command, argument = commands.split(text)
        if command == "revert":
            reverted = await revert(service.workspace, editor, self._stored_id(), None)
            return await editor.say(prose(reverted.message))
        if command == "retry":
            self._stored_id()
            return await self._converse(lambda launch: launch.retry(None, None))
        if command:
            mentioned = "".join(at.label or "" for at in attachments[:1])
            request = commands.request(command, argument or mentioned)
        else:
            text, persona = await addressed(service, text, None)
            if persona and self._personas:
                await self.set_mode(persona)
            agent = persona or self._persona
            request = Request(kind="ask", prompts=[text], agent=agent, attachments=attachments)
        return await self._converse(lambda launch: launch.start(request))

    async def _converse(self, start: Callable[[Launch], Run]) -> None:
        """Show a run. If it ends with a plan that the user accepts, go on to carry that out."""
        if self._is_stopped:
            return
        conversation = self.id if self._is_stored else None

        def launch(listener: Listener) -> Run:
            made = replace(self._service.launch(conversation, listener), user=self._editor)
            return start(
                made if conversation else replace(made, conversation=Conversation(self.id))
            )

        turn = Turn(self._editor, launch)
        self._run, self._is_stored = turn.run, True
        await turn.show()
        state = turn.run.state
        if not conversation:
            await self._editor.send(schema.SessionInfoUpdate(title=one_line(state.title)))
        if (offer := state.offer) and not self._is_stopped and await self._accepts(state, offer):
            await self.set_mode(offer.agent)
            request = Request(kind="ask", prompts=[offer.question], agent=offer.agent)
            await self._converse(lambda launch: launch.start(request))

    async def _accepts(self, run: RunState, offer: Offer) -> bool:
        call, accept = f"{run.run}/offer", "Accept the plan"
        fields: dict[str, Any] = {"title": f"Hand over to {offer.agent}", "kind": "switch_mode"}
        await self._editor.send(schema.ToolCallStart(tool_call_id=call, **fields))
        asked = schema.ToolCallUpdate(tool_call_id=call, **fields)
        answer = await self._editor.choose(asked, [accept, "Keep planning"])
        await self._editor.send(schema.ToolCallProgress(tool_call_id=call, status="completed"))
        return answer == accept

    def _stored_id(self) -> str:
        if not self._is_stored:
            raise OutriderError("Nothing has run in this chat yet. Ask a question first.")
        return self.id
