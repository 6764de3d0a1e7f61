"""`outrider wiring`: each wire on a line, and its ends below it."""

from __future__ import annotations

import sys

from outrider.base.printable import one_line, printable
from outrider.cli.commands import Options, opened
from outrider.cli.ending import print_json
from outrider.cli.printing import write
from outrider.cli.waiting import waiting
from outrider.index.wiring.model import Wire
from outrider.service import wiring
from outrider.service.progress import following


async def show(kind: str | None, name: str, options: Options) -> int:
    async with opened(options) as service, waiting() as progress:
        with following(service.index, progress):
            found = await wiring.wires(service, kind, name)
    if options.json:
        print_json(found.json())
    elif options.vimgrep:
        from outrider.cli import vimgrep

        vimgrep.wires(service.workspace, found.wires)
    elif found.wires:
        write(sys.stdout, *[part for wire in found.wires for part in _lines(wire, not kind)][1:])
    for note in found.notes:
        print(printable(note), file=sys.stderr)
    return 0


def _lines(wire: Wire, with_kind: bool) -> list[str | tuple[str, str]]:
    """Each line starts with its line break."""
    parts: list[str | tuple[str, str]] = ["\n", (f"{wire.kind} " * with_kind, "dim")]
    parts.append((one_line(wire.name, 1_000), "bold"))
    if wire.aliases:
        parts.append((f" ({one_line(', '.join(wire.aliases))})", "dim"))
    for end in wire.ends:
        name = end.symbol.qualified if end.symbol else ""
        notes = filter(None, (name, end.note, "" if end.confirmed else "(possible)"))
        place = one_line(f"{end.path}:{end.line}", 1_000)
        parts += f"\n  {end.role:9}", (place, "cyan"), f" {one_line(' '.join(notes), 200)}".rstrip()
    if wire.guards:
        parts += f"\n  {'guards':9}", one_line(", ".join(at.name for at in wire.guards), 1_000)
    return parts
