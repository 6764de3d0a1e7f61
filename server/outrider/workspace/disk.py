"""The files on disk that the rules allow, in all of a workspace's folders."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from outrider.workspace import early_walk
from outrider.workspace.ignoring import Rules
from outrider.workspace.listing import Listing, as_folder
from outrider.workspace.omissions import Omission
from outrider.workspace.stamps import Stamp
from outrider.workspace.updating import restamped, update
from outrider.workspace.walk import walk


class Disk:
    """Safe to use from any thread. The first use walks the folders, and so blocks."""

    def __init__(self, roots: Mapping[str, Path], changed: Callable[[set[str]], None]) -> None:
        """`roots` are keyed by the prefix of their paths. `changed` hears of paths that differ."""
        self._roots, self._changed = roots, changed
        self._listings: dict[str, Listing] = {}
        self._stamps: dict[str, Stamp] | None = None
        self._sorted: list[str] | None = None
        self._omissions: list[Omission] | None = None
        self._folders: frozenset[Path] | None = None
        self._new_folders: set[Path] = set()
        self._is_torn = False
        """An update failed half way, so only a whole walk can mend the listings."""
        self._lock = threading.RLock()

    @property
    def stamps(self) -> dict[str, Stamp]:
        """Another thread may change it, so copy it before iterating."""
        if self._stamps is None:
            with self._lock:
                if self._stamps is None:
                    self.walk()
        return self._stamps or {}

    def paths(self) -> list[str]:
        with self._lock:
            if self._sorted is None:
                self._sorted = sorted(self.stamps)
            return self._sorted.copy()

    def folders(self) -> frozenset[Path]:
        with self._lock:
            if self._folders is None:
                walked = self._walked()
                self._folders = frozenset(at.root / path for _, at in walked for path in at.folders)
            return self._folders

    def secrets(self) -> list[str]:
        with self._lock:
            return sorted({prefix + path for prefix, at in self._walked() for path in at.secrets})

    def repositories(self) -> list[str]:
        with self._lock:
            return [prefix + path for prefix, at in self._walked() for path in at.repositories]

    def omissions(self) -> list[Omission]:
        with self._lock:
            if self._omissions is None:
                found = list(map(Omission.secret, self.secrets()))
                for prefix, listing in self._listings.items():
                    rules = Rules(listing.root)
                    found += [
                        Omission.ignored(prefix + path, rules.hiding(path))
                        for path in listing.ignored
                        if not f"/{path}".endswith(("/.git", "/.git/"))
                        and prefix + path not in self._roots
                    ]
                self._omissions = sorted(found, key=lambda omission: omission.path)
            return self._omissions

    def walk(self) -> None:
        """List everything afresh."""
        with self._lock:
            earlier, before = self._listings, self._stamps
            self._listings = {
                prefix: (before is None and early_walk.take(root)) or walk(root)
                for prefix, root in self._roots.items()
            }
            self._stamps = now = {
                prefix + path: stamp
                for prefix, listing in self._listings.items()
                for path, stamp in listing.files.items()
            }
            self._sorted = self._omissions = self._folders = None
            for prefix, was in earlier.items():
                known = () if self._is_torn else was.folders.keys()
                new = self._listings[prefix].folders.keys() - known
                self._new_folders.update(was.root / path for path in new)
            self._is_torn = False
            if before is not None and before != now:
                self._changed({path for path, _ in before.items() ^ now.items()})

    def update(self, files: Collection[Path]) -> None:
        """Take in changes to these files and folders, and to the rules."""
        self._update(lambda listing: _inside(listing, files))

    def restamp(self) -> None:
        """Take in changes that nothing was watching for, by comparing every stamp."""
        self._update(restamped)

    def look_into(self, folders: Collection[Path]) -> None:
        """Take in changes to all that these folders hold."""
        with self._lock:
            for _, listing in self._walked():
                known = listing.folders.keys() & map(as_folder, _inside(listing, folders))
                listing.folders |= dict.fromkeys(known)
            self.update(folders)

    def take_new_folders(self, renewed: Collection[Path]) -> set[Path]:
        """The folders that were listed since the last call, and the listed ones among `renewed`."""
        with self._lock:
            new, self._new_folders = self._new_folders, set()
            return new | {
                listing.root / path
                for _, listing in self._walked()
                for path in _inside(listing, renewed)
                if as_folder(path) in listing.folders
            }

    def _walked(self) -> Collection[tuple[str, Listing]]:
        if self._stamps is None:
            self.walk()
        return self._listings.items()

    def _update(self, suspects: Callable[[Listing], list[str]]) -> None:
        with self._lock:
            if (stamps := self._stamps) is None or self._is_torn:
                self.walk()
                return
            touched: set[str] = set()
            self._is_torn = True
            for prefix, listing in self._listings.items():
                changes = update(listing, suspects(listing))
                touched.update(prefix + path for path in changes.files)
                self._new_folders.update(listing.root / path for path in changes.folders)
                if changes.folders or changes.omissions:
                    self._omissions = self._folders = None
            self._is_torn = False
            if changed := {path for path in touched if self._restamp(stamps, path)}:
                self._changed(changed)

    def _restamp(self, stamps: dict[str, Stamp], path: str) -> bool:
        """Copy a file's stamp from whichever listing holds it. Returns whether it differs."""
        holders = (item for item in self._listings.items() if path.startswith(item[0]))
        found = (listing.files.get(path[len(prefix) :]) for prefix, listing in holders)
        now, was = next(filter(None, found), None), stamps.get(path)
        if now:
            stamps[path] = now
        elif was:
            del stamps[path]
        if bool(now) != bool(was):
            self._sorted = None
        return now != was


def _inside(listing: Listing, files: Collection[Path]) -> list[str]:
    inside = (file for file in files if file.is_relative_to(listing.root))
    return ["/".join(file.parts[len(listing.root.parts) :]) for file in inside]
