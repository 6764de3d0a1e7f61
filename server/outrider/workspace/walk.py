"""Which files of a folder exist for Outrider: regular ones that no ignore or secret rule covers."""

from __future__ import annotations

import contextlib
import os
import stat
import time
from collections.abc import Callable, Collection, Iterator
from itertools import takewhile
from pathlib import Path

import rignore

from outrider.workspace.ignoring import (
    NEVER,
    OWN_IGNORE_FILE,
    also_ignored,
    check_rules,
    global_rule_files,
    is_never,
)
from outrider.workspace.listing import RULE_FILES, Listing, Parts, as_folder, folders_above
from outrider.workspace.repository import top_of
from outrider.workspace.secrets import is_secret
from outrider.workspace.spelling import ignores_case, is_junction, is_ordinary, real, slashed
from outrider.workspace.stamps import settled, stamp_at, stamp_of, target_stamp
from outrider.workspace.tracking import git_files, tracked

_CLOCK_LAG_NS = 10_000_000
"""How far the clock that stamps files may be behind."""


def walk(root: Path, only: Parts | None = None) -> Listing:
    """List a folder, or only some parts of it and the folders on the way to them.

    Links are not listed: a target inside the workspace is listed under its own name. Where the
    disk ignores case, so do the rules, as git's do there.
    """
    any_case = ignores_case(root)
    above = (at / name for at in root.parents for name in RULE_FILES)
    outer_rules = {file: target_stamp(file) for file in (*above, *global_rule_files())}
    started, listing = time.time_ns(), _walk(root, any_case, only)
    listing.rules |= outer_rules
    for prefix in ["", *sorted(listing.repositories)]:
        if top := top_of(root / prefix):
            _add_tracked(listing, prefix, top, only)
    _drop_ignored(listing, OWN_IGNORE_FILE, any_case)
    for file, stamp in listing.rules.items():  # one written meanwhile may have been read before
        if stamp and started - _CLOCK_LAG_NS < stamp[1] < time.time_ns():
            listing.rules[file] = 0, 0, 0
    return listing


def would_list(root: Path, file: Path) -> bool:
    """Whether `file`, which has never been saved, would be listed once it is."""
    return file in would_list_all(root, [file])


def would_list_all(root: Path, files: Collection[Path]) -> set[Path]:
    """Those of the files that would be listed if they existed.

    The walker sees only real files, so it is run on a scratch copy of the rules above them.
    """
    import tempfile

    top, any_case = top_of(root) or root, ignores_case(root)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        mirror, paths, mirrored = Path(scratch, top.name), {}, set()
        for file in files:
            with contextlib.suppress(OSError):
                for folder in reversed(file.relative_to(top).parents):
                    if folder not in mirrored:
                        _mirror_rules(top / folder, mirror / folder)
                        mirrored.add(folder)
                (mirror / file.relative_to(top)).touch()
                paths[file] = file.relative_to(root).as_posix()
        if not paths:
            return set()
        listing = _walk((mirror / root.relative_to(top)).resolve(), any_case, None)
        for file, path in paths.items():
            if path not in listing.files and _is_tracked(file):
                _add_file(listing, path)
        _drop_ignored(listing, OWN_IGNORE_FILE, any_case)
        return {file for file, path in paths.items() if path in listing.files}


def _walk(root: Path, any_case: bool, only: Parts | None) -> Listing:
    """What git's ignore rules and the secret rules leave."""
    above, start = f"{root.name}/", len(os.path.join(root, ""))  # noqa: PTH118
    listing, unvisited = Listing(root, top_of(root)), dict[str, str]()

    def is_aside(entry: Path) -> bool:
        path = slashed(str(entry)[start:])
        return not (only is None or f"{path}/" in only.above or path in only)

    for name in map(str, _entries(listing, any_case, is_aside if only else None)):
        unvisited.pop(name, None)
        try:
            status = os.lstat(name)
        except OSError:
            continue
        path = slashed(name[start:])
        if stat.S_ISDIR(status.st_mode) and not is_junction(status):
            listing.folders[as_folder(path)] = settled(stamp_of(status))
            _enter(listing, name, unvisited)
            if path and f"{name}{os.sep}.git" in unvisited:
                listing.repositories.add(f"{path}/")
        elif is_secret(above + path):
            listing.secrets.add(path)
        elif stat.S_ISREG(status.st_mode):
            listing.files[path] = stamp_of(status)
    passed = (slashed(name[start:]) + ending for name, ending in unvisited.items())
    listing.ignored = {path for path in passed if only is None or path in only}
    _drop_ignored(listing, ".gitignore", any_case)
    return listing


def _drop_ignored(listing: Listing, file_name: str, any_case: bool) -> None:
    root = listing.root
    folders = {at.parent for at in listing.rules if at.name == file_name and root in at.parents}
    for path in also_ignored(root, folders, listing.files, file_name, any_case=any_case):
        del listing.files[path]
        listing.ignored.add(path)


def _add_tracked(listing: Listing, prefix: str, top: Path, only: Parts | None) -> None:
    """Git's ignore rules do not apply to what it tracks."""
    listing.rules |= {file: target_stamp(file) for file in git_files(top)[1:]}
    if only is None and all(is_never(at.rstrip("/").rpartition("/")[2]) for at in listing.ignored):
        return
    names = tracked(top, listing.root / prefix)
    listing.tracked[prefix] = top, names
    if only is not None and not any(os.path.isdir(listing.root / at) for at in only.paths):  # noqa: PTH112
        names &= {path.removeprefix(prefix) for path in only.paths}
    for path in ({prefix + at for at in names} if prefix else names).difference(listing.files):
        if only is None or path in only:
            _add_file(listing, path)


def _is_tracked(file: Path) -> bool:
    top = top_of(file.parent)
    return top is not None and file.relative_to(top).as_posix() in tracked(top, top)


def _add_file(listing: Listing, path: str) -> None:
    """List a file that git's ignore rules hid. Its name is from the index, which may be forged."""
    root = listing.root
    file, parts = root / path, path.split("/")
    if any(is_never(part) or part in ("", ".", "..") for part in parts) or not is_ordinary(file):
        return
    if file.is_relative_to(root) and not os.path.lexists(file):
        listing.missing.add(path)
    if not os.path.isfile(file) or real(file) != file or not file.is_relative_to(root):  # noqa: PTH113
        return
    listing.ignored.discard(path)
    if is_secret(f"{root.name}/{path}"):
        listing.secrets.add(path)
    elif stamp := stamp_at(file):
        listing.files[path] = stamp
        for folder in takewhile(lambda at: at not in listing.folders, folders_above(path)):
            listing.folders[folder] = settled(stamp_at(root / folder))
            _note_rules(listing, root / folder)


def _note_rules(listing: Listing, folder: Path) -> None:
    listing.rules |= {folder / name: target_stamp(folder / name) for name in RULE_FILES}


def _mirror_rules(folder: Path, copy: Path) -> None:
    copy.mkdir(parents=True, exist_ok=True)
    _mirror_git(folder / ".git", copy / ".git")
    for rules in (*RULE_FILES, ".git/info/exclude"):
        if (folder / rules).is_file():
            (copy / rules).write_bytes((folder / rules).read_bytes())


def _mirror_git(git: Path, copy: Path) -> None:
    if git.is_file():  # a worktree's, which leads to the rules of its repository
        target = os.fsdecode(git.read_bytes().removeprefix(b"gitdir:").strip())
        copy.write_bytes(b"gitdir: %b\n" % os.fsencode(git.parent / target))
    elif git.exists():
        (copy / "info").mkdir(parents=True)


def _enter(listing: Listing, folder: str, unvisited: dict[str, str]) -> None:
    """Note a folder's rules, and its entries, with "/" for a folder and "" for anything else.

    The walker's next steps read the rules of each subfolder, even an ignored one, so check those.
    """
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                unvisited[entry.path] = ending = "/" if entry.is_dir(follow_symlinks=False) else ""
                if ending:
                    check_rules(entry.path)
                if entry.name[0] == "." and entry.name.casefold() in RULE_FILES:
                    _note_rules(listing, Path(folder))
    except OSError:  # its files may still be opened by the names that git tracks
        _note_rules(listing, Path(folder))


def _entries(
    listing: Listing, any_case: bool, is_aside: Callable[[Path], bool] | None
) -> Iterator[Path]:
    """Lazy, so that the caller can check a folder before the walker goes below it."""
    # Outside a repository a .gitignore still counts, but those of enclosing folders do not.
    root, in_repository = listing.root, listing.top is not None
    for folder in (root, *(root.parents if in_repository else ())):
        check_rules(str(folder))
    walker = rignore.walk(
        root,
        ignore_hidden=False,
        read_ignore_files=False,
        read_parents_ignores=in_repository,
        require_git=in_repository,
        case_insensitive=any_case,
        overrides=[f"!{name}" for name in (*NEVER, ".[gG][iI][tT]")],
        should_exclude_entry=is_aside,
    )
    while True:
        try:
            yield from walker
        except (OSError, ValueError):  # a locked folder, or a name that is not Unicode: go on
            continue
        return
