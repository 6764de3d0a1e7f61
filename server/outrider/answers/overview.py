"""What a repository is: its own description, where it is entered, and its parts."""

from __future__ import annotations

from outrider.answers import inventory, unseen
from outrider.answers.answer import Code, Listing, Pending, Row, names, quote, sentence
from outrider.base.printable import counted
from outrider.index.queries.layout import SAMPLE, Part, layout
from outrider.index.snapshot import Snapshot

_PARTS, _IMPORTS, _LARGEST, _ENTRIES = 20, 5, 2, 10


def overview(snapshot: Snapshot) -> list[Pending]:
    found = layout(snapshot)
    about = [Row(quote(snapshot, span)) for span in found.about]
    entries = [Row(quote(snapshot, at.span), label=at.kind) for at in found.entries]
    parts = [_row(snapshot, part, found.parts) for part in found.parts]
    sampled = any(len(part.files) > SAMPLE for part in found.parts)
    lead = "Largest first. A number in brackets counts the files that import from there"
    lead += f", among a part's {SAMPLE} largest." if sampled else "."
    aside = ", ".join(counted(n, f"{kind} file") for kind, n in found.aside.most_common())
    listed = lead, Listing("", parts, _PARTS), aside and f"Besides: {aside}."
    sections = [
        (about, Pending.of("about", "What it says of itself", Listing("", about, len(about)))),
        (entries, Pending.of("entry points", "Entry points", Listing("", entries, _ENTRIES))),
        *((wired, at) for wired in [inventory.entry_points(snapshot)] for at in wired),
        (parts, Pending.of("parts", "Parts", *listed)),
    ]
    if told := [section for rows, section in sections if rows]:
        return told
    none = unseen.nothing(snapshot, "is a README, a manifest or source")
    return [Pending.of("note", "Overview", none)]


def _row(snapshot: Snapshot, part: Part, parts: list[Part]) -> Row:
    files = names((at.path[len(part.folder) :].lstrip("/") for at in part.files), _LARGEST)
    size = f": {counted(len(part.files), 'file')}, {counted(part.lines, 'line')} ("
    used = [(Code(_ending(at, parts)), f" ({n})") for at, n in part.imports.most_common()]
    users = sum(part.folder in other.imports for other in parts)
    label = (
        (Code(f"{part.folder or '.'}/"), size, files, ")."),
        sentence(" Imports ", used, _IMPORTS),
        f" Imported by {counted(users, 'part')}." if users else "",
    )
    return Row(None, label=label, note=tuple(quote(snapshot, at) for at in part.purpose(snapshot)))


def _ending(folder: str, parts: list[Part]) -> str:
    """The shortest ending of a folder that no other part has."""
    pieces, others = folder.split("/"), [f"/{at.folder}" for at in parts if at.folder != folder]
    endings = ("/".join(pieces[-length:]) for length in range(1, len(pieces)))
    unique = (end for end in endings if not any(other.endswith(f"/{end}") for other in others))
    return f"{next(unique, folder) or '.'}/"
