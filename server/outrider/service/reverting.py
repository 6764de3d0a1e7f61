"""Reverting the edits of a stored run."""

from __future__ import annotations

import asyncio

from msgspec.structs import replace

from outrider.base.errors import OutriderError
from outrider.base.printable import listed, one_line
from outrider.base.runs import RunState
from outrider.base.user import Refusal, Reverted, Rewrite
from outrider.service.archive import Archive
from outrider.service.conversations import Conversation
from outrider.workspace import editing
from outrider.workspace.files import Workspace
from outrider.workspace.undoing import remove_made_folders, reversal
from outrider.workspace.user import User


async def revert(
    workspace: Workspace, user: User, conversation: str, run_id: str | None
) -> Reverted:
    """Restore each file that a run edited, unless something else has changed it.

    With no `run_id`, the run is the conversation's last that edited anything.
    """
    archive = Archive(workspace)
    run = _editing_run(await asyncio.to_thread(archive.idle, conversation), run_id)
    await asyncio.to_thread(workspace.refresh)
    done, refused = [], []
    for path in run.edited:
        undos = [undo for undo in run.undo if undo.path == path]
        try:
            rewrite = await asyncio.to_thread(reversal, workspace, undos)
            if rewrite.after != rewrite.before:
                await _restore(workspace, user, rewrite)
            done.append(path)
        except OutriderError as error:
            refused.append(Refusal(path=path, reason=str(error).rstrip(".")))
    await asyncio.to_thread(remove_made_folders, workspace, run.undo)
    run.reverted = [path for path in run.edited if path in (*run.reverted, *done)]
    await asyncio.to_thread(archive.store.save, run, run.children)
    sentences = [f"Reverted {listed(done)}."] if done else []
    sentences += [f"Left {one_line(at.path, 300)} as it is: {at.reason}." for at in refused]
    return Reverted(reverted=done, refused=refused, message=" ".join(sentences))


async def _restore(workspace: Workspace, user: User, rewrite: Rewrite) -> None:
    """An editor may format the old text as it saves, and then the file is put right on disk."""
    await user.write(workspace, rewrite)
    if user.can_save:
        saved = await asyncio.to_thread(editing.saved_text, workspace, rewrite.path)
        if saved != rewrite.after:
            await asyncio.to_thread(editing.write, workspace, replace(rewrite, saved=saved))
            user.reload()


def _editing_run(conversation: Conversation, run_id: str | None) -> RunState:
    runs = [conversation.run(run_id)] if run_id else conversation.runs
    if not (editing := [run for run in runs if run.edited]):
        raise OutriderError(f"That {'run' if run_id else 'conversation'} edited no file.")
    if not editing[-1].undo:
        raise OutriderError("That run's edits cannot be reverted: it kept no record of them.")
    return editing[-1]
