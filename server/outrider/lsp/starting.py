"""Starting the language server, with the walk and the imports going on at the same time."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NoReturn

from outrider.base.streams import take_streams
from outrider.base.uris import file_of
from outrider.lsp import framing
from outrider.workspace import early_walk

_FIRST_MESSAGE_SECONDS = 0.01
"""It is usually there already. Beside the imports, its reader would get few turns."""


def serve(flags: Mapping[str, object]) -> NoReturn:
    stdin, stdout = take_streams()
    messages = _walking_early(framing.messages(stdin))
    from outrider.lsp import lazy_types

    lazy_types.load()
    from outrider.lsp import server

    server.serve(flags, messages, stdout)


def _walking_early(messages: Iterator[object]) -> Iterator[object]:
    """The same messages. The first is read at once, to begin walking the folder that it names."""
    first: list[Any] = []

    def read() -> None:
        first.extend(islice(messages, 1))
        with contextlib.suppress(LookupError, TypeError, AttributeError):  # the server will object
            params = first[0]["params"]
            folders = params.get("workspaceFolders") or [{"uri": params["rootUri"]}]
            if folder := file_of(folders[0]["uri"]):
                early_walk.begin(folder, is_asked=False)

    def all_of_them() -> Iterator[object]:
        reader.join()
        yield from first
        yield from messages

    (reader := threading.Thread(target=read, daemon=True)).start()
    reader.join(_FIRST_MESSAGE_SECONDS)
    return all_of_them()
