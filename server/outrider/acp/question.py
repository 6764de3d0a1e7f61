"""From the blocks of a prompt to a question and its attachments."""

from __future__ import annotations

import asyncio
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from acp import schema

from outrider.acp.editor import Editor
from outrider.base.errors import OutriderError
from outrider.base.requests import MAX_ATTACHMENTS, Attached, Attachment
from outrider.base.uris import file_of
from outrider.reports.markdown import fence
from outrider.workspace.text import Unreadable

Block = (
    schema.TextContentBlock
    | schema.ImageContentBlock
    | schema.AudioContentBlock
    | schema.ResourceContentBlock
    | schema.EmbeddedResourceContentBlock
)
_LINES = re.compile(r"L([1-9]\d{0,8})(?:[:-]L?([1-9]\d{0,8}))?")
"""Zed writes a selection as `#L3:9`, and others as `#L3-L9`."""


async def read(editor: Editor, blocks: list[Block]) -> tuple[str, tuple[Attachment, ...]]:
    """A file that is mentioned inside a sentence leaves its name there."""
    if sum(not isinstance(block, schema.TextContentBlock) for block in blocks) > MAX_ATTACHMENTS:
        raise OutriderError(f"A question may have {MAX_ATTACHMENTS} attachments. Remove some.")
    question, names, attachments = "", "", []
    for block in blocks:
        part = await _part(editor, block)
        if isinstance(part, Attachment):
            attachments.append(part)
            names += f" {Attached.of(part).label}"
        elif words := part.strip():
            gap = "\n\n" if "\n" in words and not names else " "
            question, names = f"{question}{names}{gap}{words}", ""
    return (question or names).strip(), tuple(attachments)


async def _part(editor: Editor, block: Block) -> str | Attachment:
    match block:
        case schema.TextContentBlock(text=text):
            return text
        case schema.ResourceContentBlock(uri=uri):
            return await _resource(editor, uri, None)
        case schema.EmbeddedResourceContentBlock(resource=schema.TextResourceContents() as held):
            return await _resource(editor, held.uri, held.text)
    raise OutriderError("Outrider reads only text. Remove the image, sound or binary file.")


async def _resource(editor: Editor, uri: str, text: str | None) -> str | Attachment:
    """What is no file, such as a terminal's output, becomes part of the question."""
    if (file := file_of(uri)) is None:
        return uri if text is None else fence(text.split("\n"))
    if await asyncio.to_thread(file.is_dir):
        return editor.workspace.path(file) or file.name
    address = urlsplit(uri)
    selected = _LINES.fullmatch(address.fragment)
    # A long file may be embedded as an outline, so the editor's buffer is trusted first.
    if editor.files.read_text_file:
        await editor.fetch(str(file))
    elif text is not None and not address.fragment:
        editor.workspace.set_buffer(file, text)
    if not selected:
        return await asyncio.to_thread(_whole, editor, file)
    first, last = sorted((int(selected[1]), int(selected[2] or selected[1])))
    symbol = next(iter(parse_qs(address.query).get("symbol", [])), None)
    return Attachment(file, (first, last), symbol, "symbol" if symbol else "selection")


def _whole(editor: Editor, file: Path) -> Attachment:
    """One that may not be read is attached with no lines, and the run says why it is left out."""
    with suppress(Unreadable):
        text = editor.workspace.read(editor.workspace.find(str(file)))
        return Attachment(file, (1, max(len(text.lines), 1)), text.path, "file")
    return Attachment(file, None)
