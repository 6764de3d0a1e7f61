"""Making an agent's edit: the approval, the record that lets it be reverted, and the saving."""

from __future__ import annotations

import asyncio
import time

from outrider.agent.approvals import Approvals
from outrider.base.errors import OutriderError
from outrider.base.user import Change, Prompt, Rewrite, Undo
from outrider.fanout.run import Run
from outrider.workspace import editing
from outrider.workspace.files import Workspace
from outrider.workspace.text import Text
from outrider.workspace.undoing import missing_folders, undo_of
from outrider.workspace.user import Unconfirmed, User


async def make_edit(approvals: Approvals, edit: editing.Edit) -> bool:
    """Save an edit, once it is approved. Returns whether the editor saved it just as it was."""
    workspace, node, run = approvals.workspace, approvals.node, approvals.node.run
    rewrite = await asyncio.to_thread(editing.planned, workspace, edit)
    prompt = await asyncio.to_thread(_prompt, workspace, rewrite)
    verdict = approvals.rules.edit(edit.path, by_child=bool(node.depth))
    if verdict == "ask" and node.depth and run.prompter.approves_workers:
        verdict = "allow"
    if verdict == "allow" and prompt.unsaved:  # no mode or rule saves the user's typing
        verdict = "ask"
    await approvals.require(verdict, prompt)
    if run.prompter.user is None:
        raise OutriderError("Files cannot be changed from here.")
    # Stopping the run must not leave an edit half made.
    saving = asyncio.create_task(_save(run, run.prompter.user, workspace, rewrite))
    saving.add_done_callback(lambda task: task.cancelled() or task.exception())
    try:
        return await asyncio.shield(saving)
    except OutriderError as error:
        approvals.denied(prompt, str(error).partition(". ")[0].rstrip("."))
        raise


def _prompt(workspace: Workspace, rewrite: Rewrite) -> Prompt:
    path, is_new = rewrite.path, rewrite.before is None
    before = None if is_new else Text.of(path, rewrite.before or "").content
    after = Text.of(path, rewrite.after or "").content
    prompt = Prompt(
        kind="edit",
        title=f"{'Create' if is_new else 'Edit'} {path}",
        detail=editing.diff(path, before, after),
        change=Change(path=path, uri=workspace.uri(path), before=before, after=after),
        options=["Apply", "Reject"],
    )
    if rewrite.before != rewrite.saved:
        prompt.title += ", which has unsaved changes"
        prompt.note = "Your unsaved changes in this file will be saved with the edit."
        prompt.unsaved, prompt.options = [path], ["Save and apply", "Reject"]
    return prompt


async def _save(run: Run, user: User, workspace: Workspace, rewrite: Rewrite) -> bool:
    """The record is stored first, so that no crash can leave an edit without one."""
    path, after = rewrite.path, rewrite.after or ""
    if run.state.commands and len(after) == len(rewrite.saved or ""):
        await _next_second(workspace, path)
    expected = undo_of(path, rewrite.before, after)
    expected.folders = await asyncio.to_thread(missing_folders, workspace, path)
    await _record(run, [*run.state.undo, expected])
    try:
        await user.write(workspace, rewrite)
    except OutriderError as error:
        if not isinstance(error, Unconfirmed):
            await _record(run, [undo for undo in run.state.undo if undo is not expected])
        raise
    saved = await asyncio.to_thread(editing.saved_text, workspace, path) if user.can_save else after
    actual = undo_of(path, rewrite.before, saved or "")
    actual.folders = expected.folders
    if actual != expected:  # the editor formatted it
        await _record(run, [actual if undo is expected else undo for undo in run.state.undo])
    run.changed()
    return actual == expected


async def _record(run: Run, undos: list[Undo]) -> None:
    run.state.undo, run.state.edited = undos, list(dict.fromkeys(undo.path for undo in undos))
    await run.save([])


async def _next_second(workspace: Workspace, path: str) -> None:
    """Python's bytecode cache misses a change that keeps a file's size and second of writing."""
    try:
        written = (await asyncio.to_thread(workspace.file(path).stat)).st_mtime
    except OSError:
        return
    await asyncio.sleep(min(int(written) + 1.02 - time.time(), 1.02))
