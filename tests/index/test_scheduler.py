import asyncio
import threading
from contextlib import closing

import pytest

from outrider.index.index import Index
from outrider.index.model import Progress


@pytest.fixture
def index(workspace_of):
    with closing(Index(workspace_of({"notes.md": "old"}))) as index:
        yield index


async def start_long_query(index, ended):
    """It runs until `ended` is set, and gives the text that it saw."""
    started = threading.Event()

    def work(snapshot):
        for _ in snapshot.store.work.through("Counting", range(3)):
            started.set()
            while not ended.is_set():
                snapshot.read("notes.md")
        return snapshot.read("notes.md").content

    task = asyncio.create_task(index.query(work))
    await asyncio.to_thread(started.wait)
    return task


async def test_a_quick_query_overtakes_a_long_one_which_reports_its_progress(index):
    long = await start_long_query(index, ended := threading.Event())
    assert await index.outline("notes.md") == []
    assert index.progress() == Progress("Counting", 0, 3)
    ended.set()
    assert await long == "old"
    assert index.progress() is None


async def test_a_long_query_starts_again_when_a_quick_one_brings_changes(index, root):
    long = await start_long_query(index, ended := threading.Event())
    index.workspace.set_buffer(root / "notes.md", "new")
    assert await index.query(lambda at: at.read("notes.md").content, is_quick=True) == "new"
    ended.set()
    assert await long == "new"
