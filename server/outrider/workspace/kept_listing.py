"""Keeping a folder's listing in the cache, so that the next start walks only what has changed."""

from __future__ import annotations

import contextlib
import hashlib
import marshal
import os
import time
import zlib
from pathlib import Path

import rignore

from outrider.base.folders import UNUSED_SECONDS, cache_folder
from outrider.workspace.ignoring import global_rule_files
from outrider.workspace.listing import Listing
from outrider.workspace.stamps import stamp_at
from outrider.workspace.updating import restamped, unlisted, update
from outrider.workspace.walk import walk

_CHANGED_SHARE = 0.1
"""When more of a tree has changed, walking all of it is quicker."""


def current_listing(root: Path) -> Listing:
    """What `walk` gives. A cache that is damaged or cannot be written is a miss."""
    file = cache_folder() / "listings" / _key(root)
    kept = _read(file)
    listing = _brought_up_to_date(_unpack(root, kept)) if kept else None
    listing = listing or walk(root)
    with contextlib.suppress(OSError):
        if kept and listing == _unpack(root, kept):
            os.utime(file)
        else:
            _write(file, _pack(listing))
    return listing


def _brought_up_to_date(listing: Listing) -> Listing | None:
    """Folders are listed as well, since on some disks a new entry leaves their stamps alone."""
    suspects = [*restamped(listing), *unlisted(listing)]
    if len(suspects) > _CHANGED_SHARE * (len(listing.files) + len(listing.folders)):
        return None
    update(listing, suspects)
    return listing


def _key(root: Path) -> str:
    """Differs with the code that applies the rules, and with where the user's own rules are."""
    code = [*sorted(Path(__file__).parent.glob("*.py")), Path(rignore.__file__)]
    basis = root, global_rule_files(), list(map(stamp_at, code))
    return hashlib.sha256(ascii(basis).encode()).hexdigest()[:32]


def _pack(listing: Listing) -> bytes:
    paths = {
        "root": None,
        "top": listing.top and str(listing.top),
        "rules": {str(file): stamp for file, stamp in listing.rules.items()},
        "tracked": {prefix: (str(top), names) for prefix, (top, names) in listing.tracked.items()},
    }
    return marshal.dumps(vars(listing) | paths)


def _unpack(root: Path, packed: bytes) -> Listing:
    listing = Listing(**marshal.loads(packed) | {"root": root})
    listing.top = listing.top and Path(listing.top)
    listing.rules = {Path(file): stamp for file, stamp in listing.rules.items()}
    listing.tracked = {at: (Path(top), names) for at, (top, names) in listing.tracked.items()}
    return listing


def _read(file: Path) -> bytes:
    try:
        data = file.read_bytes()
    except OSError:
        return b""
    return data[4:] if data[:4] == zlib.crc32(data[4:]).to_bytes(4) else b""


def _write(file: Path, packed: bytes) -> None:
    """A write that is cut short, or that crosses another, fails the checksum."""
    for folder in (file.parent.parent, file.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file.write_bytes(zlib.crc32(packed).to_bytes(4) + packed)
    for other in file.parent.iterdir():
        if time.time() - other.stat().st_mtime > UNUSED_SECONDS:
            other.unlink()
