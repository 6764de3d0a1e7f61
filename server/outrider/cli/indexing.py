"""`outrider index`. It needs only the index, and so does not wait for the rest to be imported."""

from __future__ import annotations

import time
from contextlib import closing
from pathlib import Path
from typing import NoReturn

from msgspec.structs import asdict

from outrider.base.errors import OutriderError
from outrider.base.printable import counted
from outrider.cli.encoding import never_fail
from outrider.cli.ending import finish, print_json
from outrider.cli.waiting import waiting
from outrider.index.indexer import Indexer
from outrider.service.progress import following
from outrider.workspace.files import Workspace


def fill_here() -> NoReturn:
    """Runs the command with no options."""
    never_fail()
    finish(fill(Path(), json=False))


async def fill(root: Path, *, json: bool) -> int:
    started = time.monotonic()
    with closing(Indexer(Workspace([root]))) as index:
        async with waiting() as show:
            with following(index, show):
                await index.fill()
        state = index.state()
        if failure := index.cache_failure:
            raise OutriderError(
                f"Cannot save the index in {failure}. Questions still work, but each start will "
                "parse the files again."
            )
    if json:
        print_json(asdict(state))
    else:
        skipped = f" `outrider doctor` lists the {len(state.skipped)} skipped." * bool(
            state.skipped
        )
        print(
            f"Indexed {counted(state.files, 'file')} in {time.monotonic() - started:.1f} s, "
            f"{state.parsed:,} of them as source code.{skipped}"
        )
    return 0
