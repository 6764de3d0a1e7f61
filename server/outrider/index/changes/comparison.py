"""Compares the workspace with the commit at which its branch began."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import get_args

from outrider.index.changes.stranded import Stranded, stranded
from outrider.index.changes.symbols import ChangedSymbol, How, Lines, changed_symbols, declarations
from outrider.index.index import Index
from outrider.index.model import Accounting, Symbol
from outrider.index.queries.dependents import VERY_COMMON, cost
from outrider.index.queries.symbols import role_of
from outrider.index.snapshot import Snapshot
from outrider.workspace.branches import usual_bases
from outrider.workspace.changes import changes

MAX_CHECKED = 100
"""How many symbols are checked for uses that they left behind."""


@dataclass(frozen=True)
class Comparison:
    bases: list[str]
    """The branch or commit that each repository was compared with."""
    files: dict[str, Lines]
    symbols: list[ChangedSymbol]
    """Source before tests, and the likeliest to break something first."""
    stranded: list[Stranded]
    doubtful: list[Stranded]
    """Uses of a common name on receivers of unknown type. Few of them meant the symbol."""
    unchecked: list[Symbol]
    """Those whose former uses were not looked for, as they were too many."""


async def compare(
    index: Index,
    base: str | Mapping[str, str] = "",
    within: Sequence[str] = (),
    *,
    check_uses: bool = True,
) -> Comparison:
    """What differs from the merge base: committed, staged, unsaved or new.

    `base` may name one for each folder's prefix. With none, each gets its usual base. Without
    `check_uses`, it gives only the changed symbols, which is quicker. `within` names the files
    or folders to keep to. Uses that their changes left behind are sought everywhere.
    """
    workspace = index.workspace
    base = base or await asyncio.to_thread(usual_bases, workspace)
    files = {at.path: Lines(at) for at in await changes(workspace, base, within)}
    old = {path: at.change.before.content for path, at in files.items() if at.change.before}
    found: list[Stranded] = []
    unchecked: list[Symbol] = []
    with closing(Index(await asyncio.to_thread(workspace.with_texts, old))) as former:
        before = await former.query(lambda at: declarations(at, list(old)))
        symbols = await index.query(lambda at: changed_symbols(at, files, before))
        symbols.sort(
            key=lambda at: (role_of(at.symbol), get_args(How).index(at.how), at.symbol.span)
        )
        suspects = [(at, at.former) for at in symbols if at.former and check_uses]
        checked = [was for _, was in suspects[:MAX_CHECKED]]
        uses = await former.query(partial(_uses, checked))
        for change, was in suspects:
            if was in uses:
                found += await index.query(
                    partial(stranded, change=change, before=uses[was], files=files)
                )
            else:
                unchecked.append(was)
    bases = [base] if isinstance(base, str) else list(dict.fromkeys(base.values()))
    likely = [at for at in found if at.fault != "common"]
    doubtful = [at for at in found if at.fault == "common"]
    return Comparison(bases, files, symbols, likely, doubtful, unchecked)


def _uses(symbols: list[Symbol], snapshot: Snapshot) -> dict[Symbol, Accounting]:
    """The uses of those symbols whose names are not too common to go through."""
    return snapshot.account_each(at for at in symbols if cost(snapshot, at) <= 10 * VERY_COMMON)
