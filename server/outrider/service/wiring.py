"""Wires as data, the same for the language server and for the command line."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple, cast

from outrider.answers.answer import plain
from outrider.answers.wires import listed
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line
from outrider.fanout.limits import check_prompt
from outrider.index.wiring.model import KINDS, End, Wire, WireKind
from outrider.service.service import Service


class Listed(NamedTuple):
    wires: list[Wire]
    notes: list[str]
    """That none was found, or why some may be missing."""

    def json(self) -> list[dict[str, object]]:
        return [
            {
                "kind": wire.kind,
                "name": wire.name,
                "ends": list(map(_end, wire.ends)),
                "aliases": list(wire.aliases),
                "guards": [guard.name for guard in wire.guards],
            }
            for wire in self.wires
        ]


async def wires(service: Service, kind: str | None, name: str | None) -> Listed:
    if kind and kind.removesuffix("s") not in KINDS:
        raise OutriderError(f"There is no kind {one_line(kind)!r}. Use one of {', '.join(KINDS)}.")
    if name and name.strip():
        check_prompt(name, "The name")
    wanted = cast(WireKind, kind.removesuffix("s")) if kind else None
    async with service.workspace.as_of_now():
        found, notes = await service.index.query(partial(listed, wanted, (name or "").strip()))
    return Listed(found, list(map(plain, notes)))


def _end(end: End) -> dict[str, object]:
    return {
        "role": end.role,
        "path": end.path,
        "line": end.line,
        "symbol": end.symbol and end.symbol.qualified,
        "confirmed": end.confirmed,
    }
