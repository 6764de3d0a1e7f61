"""Saving a command's changes from the copy to the workspace, in a way that loses nothing."""

import contextlib
import os
import re
import shutil
import time
import uuid
from collections import defaultdict
from pathlib import Path

from outrider.base.errors import OutriderError
from outrider.base.folders import reports_folder
from outrider.sandbox.allowed import HISTORY
from outrider.sandbox.shell import Ran
from outrider.sandbox.view import DEPENDENCY_MARKS, Version, View, masked_file, version, visit
from outrider.workspace.editing import drafting
from outrider.workspace.files import Workspace
from outrider.workspace.ignoring import OWN_IGNORE_FILE

_RULES = (".gitignore", OWN_IGNORE_FILE)
_PLAIN_RULES = re.compile(rb"[^!\0\x80-\xff]*")
_KEPT_DAYS = 30
_ABSENT = ""  # a version that nothing has

_Scan = dict[str, tuple[int, ...]]
"""Empty for a folder. A file that is only moved keeps all but the last number."""


class Saving:
    """Whatever is replaced, removed or refused is kept in a folder of its own."""

    def __init__(self, workspace: Workspace, view: View, copy: Path) -> None:
        """Make this before the command starts. Blocks."""
        for path, link in view.shown.items():
            if isinstance(link, str) and path.endswith(_RULES):
                raise OutriderError(f"{path} is a link, so it cannot be guarded. Make it a file.")
        self._workspace, self._view, self._copy = workspace, view, copy
        self._before, self._stopped = self._scan(), False
        (kept := reports_folder().with_name("kept")).mkdir(0o700, parents=True, exist_ok=True)
        _expire(kept)
        self._kept = kept / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{uuid.uuid4().hex[:4]}"
        self._notes: dict[str, list[str]] = defaultdict(list)

    def save(self, ran: Ran, copied: dict[str, Version]) -> Ran:
        """Return `ran` with notes on what happened. Mark in `copied` what must be copied afresh."""
        before, after, self._stopped = self._before, self._scan(), ran.status is None
        changed = {at for at in before | after if before.get(at) != after.get(at)}
        rules = {path for path in changed if path.endswith(_RULES)}
        for paths in (rules, changed - rules):  # new rules decide which of the rest are ignored
            ordinary = self._unignored(paths & after.keys(), after)
            ordinary |= self._unignored(paths - after.keys(), before)
            copied |= dict.fromkeys(ordinary, _ABSENT)
            self._save(sorted(paths), ordinary, after)
        for note, noted in self._notes.items():
            ran = ran.noting(note, sorted({*noted}))
        return ran

    def _unignored(self, paths: set[str], scan: _Scan) -> set[str]:
        probes = {at if scan[at] else f"{at}/_": at for at in paths if at not in self._view.listed}
        new = {probes[at] for at in self._workspace.would_list_all(probes)}
        return new | (paths & self._view.listed.keys())

    def _scan(self) -> _Scan:
        found: _Scan = {}

        def note(path: str, entry: os.DirEntry[str]) -> bool:
            if entry.is_dir(follow_symlinks=False) and entry.name not in HISTORY:
                found[path] = ()
                return path not in self._view.dependencies
            now = entry.stat(follow_symlinks=False)
            found[path] = now.st_ino, now.st_mode, now.st_size, now.st_mtime_ns, now.st_ctime_ns
            return False

        visit(self._copy, "", note, unlock=True)
        return found

    def _save(self, paths: list[str], ordinary: set[str], after: _Scan) -> None:
        arrived = {after[path][:-1] for path in paths if after.get(path)}
        origins: dict[tuple[int, ...], str] = {}
        for path in reversed(paths):
            old, new = self._before.get(path), after.get(path)
            if old is not None and path in ordinary and not (old and new):
                is_moved = old[:-1] in arrived
                if self._change(path, None, is_moved=is_moved) and is_moved:
                    origins[old[:-1]] = path
        for path in filter(after.__contains__, paths):
            origin = origins.get(after[path][:-1])
            if origin and (path in ordinary or not os.path.lexists(self._workspace.file(path))):
                self._change(path, self._kept / "removed" / origin)
            elif path in ordinary:
                self._change(path, self._copy / path)
            elif after[path]:
                folder = path.rpartition("/")[0]
                while folder and folder not in self._view.shown and folder not in ordinary:
                    path, folder = folder, folder.rpartition("/")[0]
                self._notes["Ignored, so written only in the sandbox, for this run"].append(path)

    def _change(self, path: str, source: Path | None, *, is_moved: bool = False) -> bool:
        """Put `source` at a path, or with None remove what is there. False if that was refused."""
        file = self._workspace.file(path)
        try:
            if not (reason := self._obstacle(path, file, source, is_moved)):
                if is_file := file.is_symlink() or file.is_file():
                    shelf = self._kept / ("before" if source else "removed")
                    _put(file, shelf / path)
                    self._notes[f"Old versions are kept in {shelf}"].append(path)
                if source:
                    _put(source, file)
                else:
                    (file.unlink if is_file else file.rmdir)()
                return True
        except OSError as error:
            reason = (error.strerror or "it is not a regular file").lower()
        note = f"Not {'saved' if source else 'removed'} ({reason})"
        with contextlib.suppress(OSError):
            if source:
                _put(source, self._kept / "unsaved" / path)
                note += f", but kept in {self._kept / 'unsaved'}"
        self._notes[note].append(path)
        return False

    def _obstacle(self, path: str, file: Path, source: Path | None, is_moved: bool) -> str | None:
        now, parts = version(file) if os.path.lexists(file) else _ABSENT, path.lower().split("/")
        if self._stopped:
            return "the command was stopped"
        if file.parent.resolve() != file.parent:
            return "its folder is a link"
        if now not in (_ABSENT, None, self._view.shown.get(path)):
            return "it changed in the workspace meanwhile"
        is_rule = parts[-1] in _RULES and self._loosens_rules(path, file, source)
        if is_rule or {*parts} & {*HISTORY, *DEPENDENCY_MARKS}:
            return "that could expose hidden files"
        if isinstance(now, tuple) and not is_moved and masked_file(file):
            return "it holds a private key, which the command saw masked"
        return None

    def _loosens_rules(self, path: str, file: Path, source: Path | None) -> bool:
        """Whether an ignore file above something hidden changes, other than by more plain rules."""
        if source and not isinstance(version(source), tuple):
            return True
        if not any(at.startswith(path.removesuffix(file.name)) for at in self._view.hidden):
            return False
        old = file.read_bytes().rstrip(b"\n") + b"\n" if file.exists() else b""
        new = source.read_bytes() if source and source.is_file() else b"\0"
        return not (new.startswith(old) and _PLAIN_RULES.fullmatch(new, len(old))) or b"\0" in old


def _expire(kept: Path) -> None:
    """Delete the old versions that have had their time. A removed file may be the only copy."""
    for shelf in (*kept.glob("*/before"), *kept.glob("*/unsaved")):
        with contextlib.suppress(OSError):
            if time.time() - shelf.stat().st_mtime > _KEPT_DAYS * 86_400:
                shutil.rmtree(shelf)
                shelf.parent.rmdir()


def _put(source: Path, target: Path) -> None:
    """Copy a file, link or empty folder. A crash leaves the target either as it was, or whole."""
    if version(source) is None:
        target.mkdir(parents=True, exist_ok=True)
        return
    with drafting(target) as draft:
        shutil.copyfile(source, draft, follow_symlinks=False)
        if not draft.is_symlink():
            draft.chmod(source.stat().st_mode & 0o777)
