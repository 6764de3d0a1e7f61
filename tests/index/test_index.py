import asyncio
import os
import threading
from concurrent.futures import Future
from contextlib import closing

import pytest
from inline_snapshot import snapshot

from outrider.index.index import Index
from outrider.index.storage import loader
from outrider.index.storage.cache import Cache
from outrider.index.storage.parsers import Closed, Parsers
from outrider.workspace.files import Workspace
from outrider.workspace.text import Unreadable
from tests.trees import write_tree

TREE = """
    #- cart.py
    def total(): ...
    #- app.py
    from cart import total
    def main():
        total()
    #- other.ts
    export function other() {}
    #- notes.md
    total
"""


@pytest.fixture
def parsed(monkeypatch):
    """The first line of each text that is sent to a worker."""
    sources, submit = [], Parsers.submit

    def record(self, language, source, *, urgent):
        if not language.prelude or source != language.prelude.read_bytes():
            sources.append(source.decode().partition("\n")[0])
        return submit(self, language, source, urgent=urgent)

    monkeypatch.setattr(Parsers, "submit", record)
    return sources


async def calls(index):
    [symbol] = await index.lookup("total")
    return [(r.span.path, r.span.line) for r in (await index.callers(symbol)).confirmed]


async def test_parses_only_what_a_query_needs_and_an_edit_changes(workspace_of, root, parsed):
    with closing(Index(workspace_of(TREE))) as index:
        assert await calls(index) == [("app.py", 3)]
        assert sorted(parsed) == ["def total(): ...", "from cart import total"]
        index.workspace.set_buffer(root / "app.py", "import cart\ncart.total()")
        assert await calls(index) == [("app.py", 2)]
        index.workspace.close_buffer(root / "app.py")
        assert await calls(index) == [("app.py", 3)]
        assert parsed[2:] == ["import cart"]


async def test_a_full_cache_spares_parsing_until_the_extractor_changes(
    workspace_of, parsed, monkeypatch
):
    async def fill():
        parsed.clear()
        with closing(Index(workspace_of(TREE))) as index:
            assert not index.state().ready
            await index.fill()
            state = index.state()
            assert (state.files, state.parsed, state.parsable, state.ready) == (4, 3, 3, True)
        return len(parsed)

    assert [await fill(), await fill()] == [3, 0]
    monkeypatch.setattr(loader, "_version", lambda language: "next")
    assert await fill() == 3


async def test_after_a_full_index_no_query_needs_a_worker(workspace_of, monkeypatch):
    with closing(Index(workspace := workspace_of(TREE))) as index:
        await index.fill()
    monkeypatch.delattr(Parsers, "submit")
    with closing(Index(workspace)) as index:
        assert await index.query(lambda at: at.store.prelude(at.store.language("app.py")))


async def test_stays_ready_after_an_edit(workspace_of, root):
    with closing(Index(workspace_of(TREE))) as index:
        await index.fill()
        index.workspace.set_buffer(root / "other.ts", "let changed;")
        assert await calls(index) == [("app.py", 3)]
        assert index.state().ready


async def test_saved_words_do_not_outlive_a_change(root):
    async def ask():
        for file in root.iterdir():
            if file.stat().st_mtime:  # only files that have settled are saved
                os.utime(file, (0, 0))
        with closing(Index(Workspace([root]))) as index:
            return await calls(index)

    write_tree(root, TREE)
    write_tree(root, {"b.py": ""})
    assert await ask() == [("app.py", 3)]
    write_tree(root, {"b.py": "from cart import *\ntotal()"})
    assert await ask() == [("app.py", 3), ("b.py", 2)]


async def test_search_finds_symbols(workspace_of):
    with closing(Index(workspace_of(TREE))) as index:
        assert (await index.search("total", 1))[0].symbol == (await index.lookup("total"))[0]


async def test_skipped_files_are_listed(workspace_of):
    tree = {
        "a.js": "export function total() {}",
        "min.js": "total();" * 2000,
        "unrelated.js": "other();" * 2000,
        "big.py": "total()\n" * 130_000,
        "huge.py": "pass\n" * 500_000,
        "video.ts": b"\0\1",
    }
    with closing(Index(workspace_of(tree))) as index:
        [symbol] = await index.lookup("total")
        assert (await index.callers(symbol)).skipped == ["big.py", "huge.py", "min.js", "video.ts"]
        await index.fill()
        assert index.state().ready
        assert index.state().skipped == snapshot(
            {
                "big.py": "larger than 1 MB",
                "huge.py": "larger than 2 MB",
                "min.js": "minified: its lines average over 500 bytes",
                "unrelated.js": "minified: its lines average over 500 bytes",
                "video.ts": "a binary file",
            }
        )


async def test_places_outside_any_symbol(workspace_of):
    with closing(Index(workspace_of(TREE))) as index:
        assert (await index.enclosing("app.py", 3)).name == "main"
        assert await index.enclosing("app.py", 99) is None
        assert await index.definitions("app.py", 99, 0) == []
        assert await index.outline("notes.md") == []
        with pytest.raises(Unreadable):
            await index.outline("gone.py")
    with pytest.raises(Closed):
        await index.lookup("total")


async def test_a_query_overtakes_a_fill_which_can_be_cancelled(workspace_of):
    tree = {f"m{n:03}.py": f"f({n})\n" * 300 for n in range(400)} | {"z.py": "def total(): ..."}
    with closing(Index(workspace_of(tree))) as index:
        filling = asyncio.create_task(index.fill())
        await index.outline("m000.py")
        assert await index.lookup("total")
        assert not index.state().ready
        filling.cancel()
        with pytest.raises(asyncio.CancelledError):
            await filling
        assert await index.outline("m001.py") == []


async def test_the_files_that_hold_a_word_are_found_without_parsing(workspace_of, root, parsed):
    with closing(Index(workspace_of(TREE))) as index:
        assert await index.query(lambda at: at.store.holding("main")) == ["app.py"]
        index.workspace.set_buffer(root / "cart.py", "'app.main'")
        assert await index.query(lambda at: at.store.holding("main")) == ["app.py", "cart.py"]
        assert parsed == []


async def test_a_lookup_parses_no_file_that_only_calls_the_name(workspace_of, parsed):
    tree = {
        "free.c": "void\nfree_it(void *p) {}",
        "macro.c": "#define free_it(p) ((void)p)",
        "caller.c": "void f(void)\n{\n\tfree_it(a);\n\tif (a)\n\t\tfree_it(b);\n}",
        "caller.py": "pool.free_it(a)",
    }
    with closing(Index(workspace_of(tree))) as index:
        assert [symbol.path for symbol in await index.lookup("free_it")] == ["free.c", "macro.c"]
    assert sorted(parsed) == ["#define free_it(p) ((void)p)", "void"]


async def test_a_full_cache_is_not_read_to_fill_it_or_to_pass_over_a_file(
    workspace_of, monkeypatch
):
    with closing(Index(workspace := workspace_of(TREE))) as index:
        await index.fill()
    got, get = [], Cache.get
    monkeypatch.setattr(Cache, "get", lambda cache, key: got.append(key) or get(cache, key))
    with closing(Index(workspace)) as index:
        await index.fill()
        assert (index.state().parsed, got) == (3, [])
        assert await index.lookup("total")
    assert sum(not key.endswith("/names") for key in got) == 1


async def test_cancelling_a_query_empties_the_workers_queue(workspace_of, monkeypatch):
    asked, waiting = threading.Event(), []

    def never_ends(*_, urgent):
        waiting.append(Future())
        asked.set()
        return waiting[-1]

    monkeypatch.setattr(Parsers, "submit", never_ends)
    with closing(Index(workspace_of(TREE))) as index:
        task = asyncio.create_task(index.lookup("total"))
        await asyncio.to_thread(asked.wait)
        task.cancel()
        assert await index.query(lambda _: [at.cancelled() for at in waiting]) == [True, True]
