"""Working out an edit, and writing it to disk when there is no editor to take it. All block."""

from __future__ import annotations

import contextlib
import difflib
import re
import secrets
import shutil
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.base.user import Edit
from outrider.workspace.files import Workspace
from outrider.workspace.text import MAX_FILE_BYTES, Text, decode

_MASKED = "*" * 32
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def replacing(text: Text, old: str, new: str) -> Edit:
    """`old` must occur once. The edit covers the whole lines that it touches."""
    old, new = (part.replace("\r\n", "\n") for part in (old, new))
    content = text.content
    at = content.find(old)
    if at < 0 or (content and content.find(old, at + 1) >= 0):
        problem = "is not there exactly as given" if at < 0 else "fits several places"
        raise OutriderError(f"`old` {problem} in {text.path}. Copy enough of the text to be sure.")
    if old == new:
        raise OutriderError("`old` and `new` are the same, so there is nothing to change.")
    start, after = content.rfind("\n", 0, at) + 1, at + len(old)
    if not (old.endswith("\n") and (content[start:at] + new or "\n").endswith("\n")):
        after = content.find("\n", after) + 1 or len(content)
    if _MASKED in content[start:after]:
        raise OutriderError("Those lines hold a masked key, which an edit would destroy.")
    first = content.count("\n", 0, start)
    last = first + len(_LINE.findall(content[start:after]))
    replaced = content[start:at] + new + content[at + len(old) : after]
    return _bounded(Edit(text.path, text.digest, first, last, replaced))


def creating(workspace: Workspace, path: str, content: str) -> Edit:
    if not workspace.may_create(path):
        raise OutriderError(f"Cannot create {path}: it exists, or an ignore rule covers it.")
    return _bounded(Edit(path, None, 0, 0, content.replace("\r\n", "\n")))


def current(workspace: Workspace, edit: Edit) -> str:
    """The text that the edit applies to. Refuses if that is no longer what it was made against."""
    if edit.digest is None and workspace.may_create(edit.path):
        return ""
    if edit.digest is not None and (text := workspace.read(edit.path)).digest == edit.digest:
        return text.content
    raise _changed(edit)


def applied(content: str, edit: Edit) -> str:
    """Other lines keep their ends, and new ones get the file's first."""
    lines = _LINE.findall(content)
    lines[edit.start : edit.end] = [edit.text.replace("\n", line_end(content))]
    return "".join(lines)


def line_end(content: str) -> str:
    return found[0] if (found := re.search(r"\r\n|\r|\n", content)) else "\n"


def diff(before: str, edit: Edit) -> str:
    old, new = (_LINE.findall(content) for content in (before, applied(before, edit)))
    rows = difflib.unified_diff(old, new, edit.path if edit.digest else "/dev/null", edit.path)
    return "".join(
        row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n" for row in rows
    )


def write(workspace: Workspace, edit: Edit) -> None:
    """All or nothing. The encoding, BOM, line ends and permissions stay as they were."""
    current(workspace, edit)
    file = workspace.file(edit.path)
    scratch = file.with_name(f".{secrets.token_hex(6)}.outrider")
    try:
        content = edit.text.encode() if edit.digest is None else _rewritten(file, edit)
        file.parent.mkdir(parents=True, exist_ok=True)
        scratch.touch(0o666 if edit.digest is None else 0o600, exist_ok=False)
        scratch.write_bytes(content)
        if edit.digest is not None:
            shutil.copymode(file, scratch)
        scratch.replace(file)
    except UnicodeError:
        raise OutriderError(f"The encoding of {edit.path} cannot hold the new text.") from None
    except OSError as error:
        raise OutriderError(f"Cannot write {edit.path}: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):
            scratch.chmod(0o600)  # Windows deletes nothing that is read-only
            scratch.unlink()
    workspace.refresh()


def _rewritten(file: Path, edit: Edit) -> bytes:
    content, encoding = decode(data := file.read_bytes())
    if Text.of(edit.path, content).digest != edit.digest:
        raise _changed(edit)
    if not data.endswith(body := content.encode(encoding)):
        raise UnicodeError
    return data[: len(data) - len(body)] + applied(content, edit).encode(encoding)


def _bounded(edit: Edit) -> Edit:
    if len(edit.text) > MAX_FILE_BYTES // 10:
        raise OutriderError(f"An edit may write {MAX_FILE_BYTES // 10:,} characters at most.")
    return edit


def _changed(edit: Edit) -> OutriderError:
    return OutriderError(f"{edit.path} has changed since it was read. Read it again first.")
