"""One turn of the main agent."""

from __future__ import annotations

from typing import TYPE_CHECKING

from outrider.agent.catalogue import DEFAULT_MAIN
from outrider.base.errors import OutriderError
from outrider.base.requests import Attachment
from outrider.base.user import Offer
from outrider.citations.check import pass_on
from outrider.citations.shown import Shown
from outrider.fanout.run import Outcome, Run
from outrider.reports import browsing
from outrider.reports.briefing import prime
from outrider.reports.markdown import primed
from outrider.service.conversations import Conversation
from outrider.service.reviewing import prime_review
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable

if TYPE_CHECKING:
    from outrider.agent.team import Team


async def answer(team: Team, conversation: Conversation, topic: str, run: Run) -> Outcome:
    """When the messages near the model's limit or pass it, a digest takes their place."""
    request, memory, shown = run.state.request, conversation.memory, conversation.shown.copy()
    persona = team.catalogue.main(request.agent)
    run.state.agent = request.agent or DEFAULT_MAIN
    run.state.findings = [] if "finding" in persona.tools else None
    workspace, room = team.index.workspace, team.main_model.room
    share = room // max(1, len(request.attachments))
    attached = [await _attached(workspace, at, shown, share) for at in request.attachments]
    known = ""
    if {"diff", "finding"} <= set(persona.tools) and not memory.messages:
        known = await prime_review(team.index, request, shown, room)
    known = known or await prime(team.index, topic, shown, request.attachments, room)
    prompt = primed("\n\n".join([*request.prompts, *attached]), known)
    turn = None
    if not conversation.is_full and team.can_read(memory.messages):
        missed = conversation.catching_up(min(2 * run.settings.max_report_bytes, room))
        turn = await team.answer(run, persona, missed + prompt, shown, memory.messages)
    # A turn that has changed files cannot simply be taken again.
    if turn is None or (turn.overflowed and memory.messages and not run.state.edited):
        run.finished |= {c.prompt: c for c in run.state.children if c.status == "completed"}
        turn = await team.answer(run, persona, conversation.digest() + prompt, shown, "")
    if turn.messages:
        memory.messages = turn.messages
        memory.heard = len(conversation.runs) + 1 if turn.is_answered else memory.heard
        conversation.shown = shown
    else:  # of a turn that left no messages, the next one hears only the children's reports
        for child in run.state.children:
            pass_on(child, shown, conversation.shown)
    if persona.hands_over_to and turn.outcome.status == "completed":
        run.state.offer = Offer(agent=persona.hands_over_to, question="Carry out the plan.")
    return turn.outcome


async def _attached(workspace: Workspace, attachment: Attachment, shown: Shown, room: int) -> str:
    try:
        path = workspace.find(str(attachment.file))
        if not attachment.lines:
            return f"I have {workspace.read(path).path} open."
        lines = await browsing.read(workspace, shown, path, *attachment.lines, room=room)
        return f"I selected {lines}"
    except Unreadable as error:
        return f"I attached a file, which was left out: {error.reason}. Tell me so."
    except OutriderError as error:
        return f"I selected lines which were left out. {error}"
