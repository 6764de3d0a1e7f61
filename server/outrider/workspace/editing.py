"""Working out an edit, and writing it to disk. Whatever takes the workspace blocks."""

from __future__ import annotations

import contextlib
import difflib
import os
import re
import secrets
import shutil
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from outrider.base.errors import OutriderError
from outrider.base.user import Rewrite
from outrider.workspace.files import Workspace
from outrider.workspace.secrets import mask_keys
from outrider.workspace.text import MAX_FILE_BYTES, Text, decode

_MASKED = "*" * 32
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LINE_END = re.compile(r"\r\n|\r|\n")
_writing = threading.Lock()


class Edit(Struct, frozen=True):
    """Whole lines to replace. Line ends are LF here, whatever the file has."""

    path: str
    digest: str | None
    """Of the text that it was made against. None makes a new file."""
    start: int
    end: int
    """Lines `start` up to `end`, counting from zero."""
    text: str


def replacing(text: Text, old: str, new: str) -> Edit:
    """The edit that replaces `old`, which must occur once. It covers the lines that it touches."""
    old, new = with_lf(old), with_lf(new)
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
    last = first + len(lines(content[start:after]))
    replaced = content[start:at] + new + content[at + len(old) : after]
    return _bounded(Edit(text.path, text.digest, first, last, replaced))


def creating(workspace: Workspace, path: str, content: str) -> Edit:
    if not workspace.may_create(path):
        raise OutriderError(f"Cannot create {path}: it exists, or an ignore rule covers it.")
    return _bounded(Edit(path, None, 0, 0, with_lf(content)))


def planned(workspace: Workspace, edit: Edit) -> Rewrite:
    """The file before and after an edit. Refuses if it is no longer what the edit was made for."""
    saved = saved_text(workspace, edit.path)
    before = unsaved_text(workspace, edit.path, saved) if edit.digest else saved
    if edit.digest != (None if before is None else Text.of(edit.path, before).digest):
        raise _changed(edit.path)
    text = edit.text.replace("\n", line_end(before or ""))
    after = spliced(before or "", edit.start, edit.end, text)
    if _masked_count(after) < _masked_count(before or ""):
        raise OutriderError("That edit would destroy or uncover a masked key.")
    return Rewrite(edit.path, saved, before, after)


def check(workspace: Workspace, rewrite: Rewrite) -> None:
    """Refuse a rewrite if the file, or the user's unsaved text of it, has changed meanwhile."""
    saved = saved_text(workspace, rewrite.path)
    if unsaved_text(workspace, rewrite.path, saved) != rewrite.before:
        raise _changed(rewrite.path)


def saved_text(workspace: Workspace, path: str) -> str | None:
    """The text on disk with its own line ends and no key masked, or None if there is no file."""
    data = _saved_bytes(workspace, path)
    return None if data is None else decode(data)[0]


def write(workspace: Workspace, rewrite: Rewrite) -> None:
    """Replace, create or delete a file, all or nothing. Its encoding, BOM and permissions stay."""
    path, file = rewrite.path, workspace.file(rewrite.path)
    try:
        with _writing:
            data = _saved_bytes(workspace, path)
            content, encoding = (None, "utf-8") if data is None else decode(data)
            # An editor may have saved its buffer by itself since the rewrite was planned.
            if content not in (rewrite.saved, rewrite.before, rewrite.after):
                raise _changed(path)
            if rewrite.after is None:
                file.unlink(missing_ok=True)
            else:
                old = (content or "").encode(encoding)
                if not (data or b"").endswith(old):
                    raise UnicodeError
                bom = (data or b"").removesuffix(old)
                _replace(file, bom + rewrite.after.encode(encoding), is_new=data is None)
    except UnicodeError:
        raise OutriderError(f"The encoding of {path} cannot hold the new text.") from None
    except OSError as error:
        raise OutriderError(f"Cannot write {path}: {error.strerror}.") from None
    workspace.refresh()


@contextlib.contextmanager
def drafting(file: Path) -> Iterator[Path]:
    """Give a free name for a draft, which then takes the file's place in one step."""
    draft = file.with_name(f".{secrets.token_hex(6)}.outrider")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        if sys.platform == "linux" and os.geteuid() == 0:  # a user's files must not become root's
            owner = (file if os.path.lexists(file) else file.parent).lstat()
            with contextlib.suppress(OSError):  # some disks keep no owners
                os.lchown(draft, owner.st_uid, owner.st_gid)
        draft.replace(file)
    finally:
        with contextlib.suppress(OSError):
            if not draft.is_symlink():
                draft.chmod(0o600)  # Windows deletes nothing that is read-only
            draft.unlink()


def diff(path: str, before: str | None, after: str) -> str:
    source = "/dev/null" if before is None else path
    rows = difflib.unified_diff(lines(before or ""), lines(after), source, path)
    return "".join(
        row if row.endswith("\n") else f"{row}\n\\ No newline at end of file\n" for row in rows
    )


def difference(old: str, new: str) -> tuple[int, int, str]:
    """The one run of `old`'s lines that differs, as `start` up to `end`, and its text in `new`."""
    ours, theirs = lines(with_lf(old)), lines(with_lf(new))
    most, start, tail = min(len(ours), len(theirs)), 0, 0
    while start < most and ours[start] == theirs[start]:
        start += 1
    while tail < most - start and ours[-1 - tail] == theirs[-1 - tail]:
        tail += 1
    return start, len(ours) - tail, "".join(lines(new)[start : len(theirs) - tail])


def spliced(content: str, start: int, end: int, text: str) -> str:
    """`content` with `text` in place of its lines `start` up to `end`."""
    found = lines(content)
    return "".join([*found[:start], text, *found[end:]])


def lines(content: str) -> list[str]:
    """Each line with its end."""
    return _LINE.findall(content)


def line_end(content: str) -> str:
    return found[0] if (found := _LINE_END.search(content)) else "\n"


def with_lf(content: str) -> str:
    return _LINE_END.sub("\n", content)


def unsaved_text(workspace: Workspace, path: str, saved: str | None) -> str | None:
    """The user's unsaved text, with the line ends of the saved one. With none, the saved one."""
    if (buffer := workspace.buffers().get(path)) is None:
        return saved
    buffer = with_lf(buffer.removeprefix("\ufeff"))
    if saved is not None and with_lf(saved) == buffer:
        return saved
    return buffer.replace("\n", line_end(saved or ""))


def _saved_bytes(workspace: Workspace, path: str) -> bytes | None:
    if workspace.find(path) != path:
        raise OutriderError(f"{path} has become a link.")
    try:
        return workspace.file(path).read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise OutriderError(f"Cannot read {path}: {error.strerror}.") from None


def _replace(file: Path, data: bytes, *, is_new: bool) -> None:
    with drafting(file) as draft:
        draft.touch(0o666 if is_new else 0o600, exist_ok=False)
        draft.write_bytes(data)
        if not is_new:
            shutil.copymode(file, draft)


def _masked_count(content: str) -> int:
    return mask_keys(content).count("*") - content.count("*")


def _bounded(edit: Edit) -> Edit:
    if len(edit.text) > MAX_FILE_BYTES // 10:
        raise OutriderError(f"An edit may write {MAX_FILE_BYTES // 10:,} characters at most.")
    return edit


def _changed(path: str) -> OutriderError:
    return OutriderError(f"{path} has changed since it was read. Read it again first.")
