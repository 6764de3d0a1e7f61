"""Bringing a listing up to date, by walking only the parts that have changed."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from outrider.workspace.listing import RULE_FILES, Listing, Parts, as_folder, folder_of
from outrider.workspace.repository import top_of
from outrider.workspace.spelling import folded
from outrider.workspace.stamps import settled, stamp_at, stamp_of, target_stamp
from outrider.workspace.tracking import tracked
from outrider.workspace.walk import walk

_FEW = 20
"""Trying this many prefixes on a path takes less time than finding its folder."""


class Changes(NamedTuple):
    files: set[str]
    """Those that may have changed, come or gone."""
    folders: set[str]
    """Those that were walked."""
    omissions: bool
    """Whether what is left out may differ, or the rule for it."""


def restamped(listing: Listing, share: int = 0, shares: int = 1) -> list[str]:
    """The files and folders whose stamps differ now, each named without a final slash.

    Processes that hold the same listing can each look at one of several equal shares.
    """
    start = os.path.join(listing.root, "")  # noqa: PTH118
    known = islice(chain(listing.folders.items(), listing.files.items()), share, None, shares)
    return [path.rstrip("/") for path, was in known if not was or stamp_at(start + path) != was]


def unlisted(listing: Listing) -> list[str]:
    """The entries of listed folders that the listing does not account for, such as new files."""
    start, entries = os.path.join(listing.root, ""), set[str]()  # noqa: PTH118
    for folder in listing.folders:
        with contextlib.suppress(OSError):
            entries.update([folder + name for name in os.listdir(start + folder)])  # noqa: PTH208
    left = entries.difference(listing.files, listing.secrets, listing.ignored)
    return [
        at for at in left if f"{at}/" not in listing.folders and f"{at}/" not in listing.ignored
    ]


def update(listing: Listing, paths: Iterable[str]) -> Changes:
    """Take in changes to these paths, to the rules, and to what git tracks."""
    stale, written = set(_ruled_anew(listing)), {}
    suspects = list(_with_entries(listing, set(paths)))
    for path in suspects:
        try:
            status = os.lstat(listing.root / path)
        except OSError:
            status = None
        if path in listing.files and status and stat.S_ISREG(status.st_mode):
            written[path] = stamp_of(status)
        elif path in listing.files or not _is_known(listing, path, status):
            is_rule = path.rpartition("/")[2].casefold() in (*RULE_FILES, ".git")
            stale.add(folder_of(path)[:-1] if is_rule else path)
    listing.files |= written
    if not stale:
        return Changes(set(written), set(), omissions=False)
    # Where the disk ignores case, a file that was renamed to another spelling still has the old.
    spellings = set(map(folded, stale))
    changes = _walk_again(listing, stale | {at for at in suspects if folded(at) in spellings})
    changes.files.update(written)
    return changes


def _is_known(listing: Listing, path: str, status: os.stat_result | None) -> bool:
    """Whether the listing has a folder, a file that is left out, or nothing, as the disk has."""
    is_folder = as_folder(path) in listing.folders or f"{path}/" in listing.ignored
    is_file = path in listing.ignored or path in listing.secrets
    if status is None:
        return not (is_folder or is_file)
    return is_folder if stat.S_ISDIR(status.st_mode) else is_file


def _ruled_anew(listing: Listing) -> Iterator[str]:
    """The parts to which other rules apply now, and the names that git has taken up or dropped."""
    root = listing.root
    if top_of(root) != listing.top:
        yield ""
    for file, was in listing.rules.items():
        if target_stamp(file) != was:
            is_inside = file.name in RULE_FILES and root in file.parents
            yield folder_of(file.relative_to(root).as_posix())[:-1] if is_inside else ""
    for prefix, (top, before) in listing.tracked.items():
        if (now := tracked(top, root / prefix)) is not before:
            listing.tracked[prefix] = top, now
            yield from (prefix + name for name in now ^ before)
    yield from (path for path in listing.missing if os.path.lexists(root / path))


def _with_entries(listing: Listing, paths: set[str]) -> Iterator[str]:
    """The paths that are in listed folders, and the past and present entries of changed folders."""
    seen: set[str] = set()
    while paths:
        yield from (path for path in paths if folder_of(path) in listing.folders)
        seen |= paths
        opened, entries = set(), set()
        for folder in listing.folders.keys() & map(as_folder, paths):
            if (stamp := stamp_at(listing.root / folder)) != listing.folders[folder]:
                listing.folders[folder] = settled(stamp)
                opened.add(folder)
                with contextlib.suppress(OSError):
                    entries |= {folder + name for name in os.listdir(listing.root / folder)}  # noqa: PTH208
        if opened:
            known = chain(listing.files, listing.folders, listing.ignored, listing.secrets)
            starts = tuple(opened) if len(opened) < _FEW else ""
            below = (path for path in known if path and path.startswith(starts))
            entries |= {path.rstrip("/") for path in below if folder_of(path) in opened}
        paths = entries - seen


def _walk_again(listing: Listing, stale: set[str]) -> Changes:
    parts, is_whole = Parts(stale), "" in stale
    found = walk(listing.root, None if is_whole else parts)
    folders = tuple(listing.folders.keys() & map(as_folder, stale))

    def within(paths: Collection[str]) -> set[str]:
        """Those that were walked again. Unless a folder was, they are found without a scan."""
        if len(folders) >= _FEW:
            return {path for path in paths if path in parts}
        named = {name for path in stale for name in (path, f"{path}/") if name in paths}
        return named | {path for path in (paths if folders else ()) if path.startswith(folders)}

    def replace(paths: set[str], new: set[str]) -> bool:
        paths -= (old := within(paths))
        paths |= new
        return old != new

    before = {path: listing.files.pop(path) for path in within(listing.files)}
    listing.files |= found.files
    for folder in within(listing.folders):
        del listing.folders[folder]
        listing.tracked.pop(folder, None)
    walked = found.folders.keys() - listing.folders.keys()
    # Of a folder that is only on the way to a part, the other entries have not been seen.
    listing.folders |= {at: found.folders[at] if at in parts else None for at in walked}
    replace(listing.repositories, found.repositories)
    replace(listing.missing, found.missing)
    omitted = replace(listing.ignored, found.ignored), replace(listing.secrets, found.secrets)
    # What is known of the other parts stays, until their own changes are taken in.
    listing.tracked = found.tracked | listing.tracked
    if is_whole:
        listing.top, listing.rules = found.top, found.rules
    else:
        tops = {listing.root / folder for folder in folders}
        rules = listing.rules.items()
        kept = {at: was for at, was in rules if not tops or tops.isdisjoint(at.parents)}
        listing.rules = found.rules | kept
    files = {path for path, _ in before.items() ^ found.files.items()}
    return Changes(files, walked, omissions=bool(folders) or any(omitted))
