"""Which files of a folder exist for Outrider: regular ones that no ignore or secret rule covers."""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import tempfile
from collections.abc import Collection, Iterator
from itertools import takewhile
from pathlib import Path

import rignore

from outrider.workspace.ignoring import NEVER, OWN_IGNORE_FILE, also_ignored, check_rules, is_never
from outrider.workspace.listing import RULE_FILES, Listing
from outrider.workspace.repository import top_of
from outrider.workspace.secrets import is_secret
from outrider.workspace.spelling import ignores_case, is_junction, is_ordinary, real, slashed
from outrider.workspace.stamps import stamp_at, stamp_of
from outrider.workspace.tracking import git_files, tracked


def walk(root: Path) -> Listing:
    """Links are not listed: a target inside the workspace is listed under its own name.

    Where the disk ignores case, so do the rules, as git's do there.
    """
    any_case = ignores_case(root)
    listing = _walk(root, any_case)
    for prefix in ["", *listing.repositories]:
        if top := top_of(root / prefix):
            _add_tracked(listing, root, prefix, top)
    _drop_ignored(listing, root, OWN_IGNORE_FILE, any_case)
    hidden = (root / path for path in listing.ignored if path.endswith(RULE_FILES))
    above = (at / name for at in root.parents for name in RULE_FILES)
    listing.rules |= {file: stamp_at(file) for file in (*hidden, *above)}
    return listing


def would_list(root: Path, file: Path) -> bool:
    """Whether `file`, which has never been saved, would be listed once it is."""
    return file in would_list_all(root, [file])


def would_list_all(root: Path, files: Collection[Path]) -> set[Path]:
    """Those of the files that would be listed if they existed.

    The walker sees only real files, so it is run on a scratch copy of the rules above them.
    """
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
        listing = _walk(copy := (mirror / root.relative_to(top)).resolve(), any_case)
        for file, path in paths.items():
            if path not in listing.files and _is_tracked(file):
                _add_file(listing, copy, path)
        _drop_ignored(listing, copy, OWN_IGNORE_FILE, any_case)
        return {file for file, path in paths.items() if path in listing.files}


def _walk(root: Path, any_case: bool) -> Listing:
    """What git's ignore rules and the secret rules leave."""
    above = f"{root.name}/"
    listing, start = Listing(root), len(os.path.join(root, ""))  # noqa: PTH118
    unvisited: dict[str, str] = {}
    for entry in _entries(root, any_case):
        unvisited.pop(name := str(entry), None)
        try:
            status = os.lstat(name)
        except OSError:
            continue
        path = slashed(name[start:])
        if stat.S_ISDIR(status.st_mode) and not is_junction(status):
            listing.folders[entry] = stamp_of(status)
            unvisited |= _children(name)
            if path and f"{name}{os.sep}.git" in unvisited:
                listing.repositories.append(f"{path}/")
        elif is_secret(above + path):
            listing.secrets.append(path)
        elif stat.S_ISREG(status.st_mode):
            listing.files[path] = stamp_of(status)
    listing.ignored = {slashed(name[start:]) + ending for name, ending in unvisited.items()}
    _drop_ignored(listing, root, ".gitignore", any_case)
    return listing


def _drop_ignored(listing: Listing, root: Path, file_name: str, any_case: bool) -> None:
    for path in also_ignored(root, listing.folders, listing.files, file_name, any_case=any_case):
        del listing.files[path]
        listing.ignored.add(path)


def _add_tracked(listing: Listing, root: Path, prefix: str, top: Path) -> None:
    """Git's ignore rules do not apply to what it tracks."""
    listing.rules |= {file: stamp_at(file) for file in git_files(top)[1:]}
    if any(not is_never(at.rstrip("/").rpartition("/")[2]) for at in listing.ignored):
        names = listing.tracked[top, root / prefix] = tracked(top, root / prefix)
        for path in ({prefix + at for at in names} if prefix else names).difference(listing.files):
            _add_file(listing, root, path)


def _is_tracked(file: Path) -> bool:
    top = top_of(file.parent)
    return top is not None and file.relative_to(top).as_posix() in tracked(top, top)


def _add_file(listing: Listing, root: Path, path: str) -> None:
    """List a file that git's ignore rules hid. Its name is from the index, which may be forged."""
    file, parts = root / path, path.split("/")
    if any(is_never(part) or part in ("", ".", "..") for part in parts) or not is_ordinary(file):
        return
    if not os.path.isfile(file) or real(file) != file or not file.is_relative_to(root):  # noqa: PTH113
        return
    listing.ignored.discard(path)
    if is_secret(f"{root.name}/{path}"):
        listing.secrets.append(path)
    elif stamp := stamp_at(file):
        listing.files[path] = stamp
        for folder in takewhile(lambda at: at not in listing.folders, file.parents):
            listing.folders[folder] = stamp_at(folder) or stamp


def _mirror_rules(folder: Path, copy: Path) -> None:
    copy.mkdir(parents=True, exist_ok=True)
    _mirror_git(folder / ".git", copy / ".git")
    for rules in (*RULE_FILES, ".git/info/exclude"):
        if (folder / rules).is_file():
            shutil.copyfile(folder / rules, copy / rules)


def _mirror_git(git: Path, copy: Path) -> None:
    if git.is_file():  # a worktree's, which leads to the rules of its repository
        target = os.fsdecode(git.read_bytes().removeprefix(b"gitdir:").strip())
        copy.write_bytes(b"gitdir: %b\n" % os.fsencode(git.parent / target))
    elif git.exists():
        (copy / "info").mkdir(parents=True)


def _children(folder: str) -> dict[str, str]:
    """The name of each entry, with "/" for a folder and "" for anything else.

    The walker's next steps read the rules of each subfolder, even an ignored one, so check those.
    """
    children = {}
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            children[entry.path] = ending = "/" if entry.is_dir(follow_symlinks=False) else ""
            if ending:
                check_rules(entry.path)
    return children


def _entries(root: Path, any_case: bool) -> Iterator[Path]:
    """Lazy, so that the caller can check a folder before the walker goes below it."""
    # Outside a repository a .gitignore still counts, but those of enclosing folders do not.
    in_repository = top_of(root) is not None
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
    )
    while True:
        try:
            yield from walker
        except (OSError, ValueError):  # a locked folder, or a name that is not Unicode: go on
            continue
        return
