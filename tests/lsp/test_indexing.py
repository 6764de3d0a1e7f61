import asyncio
import threading
from types import SimpleNamespace

from outrider.base.settings import Settings
from outrider.lsp.indexing import announce
from outrider.service.service import Service


async def test_a_long_query_gets_a_bar_that_ends_when_it_is_cancelled(shop, monkeypatch):
    monkeypatch.setattr("outrider.service.progress.QUIET_SECONDS", 0)
    monkeypatch.setattr("outrider.service.progress._SAMPLE_SECONDS", 0.01)
    shown, go_on, service = asyncio.Queue(), threading.Event(), Service([shop], Settings)

    def show(token, value):
        shown.put_nowait((value.kind, value.message))

    def slow(snapshot):
        for _ in snapshot.store.work.through("Parsing files", "ab"):
            go_on.wait()

    bars = SimpleNamespace(
        create_async=lambda token: asyncio.sleep(0), begin=show, report=show, end=show
    )
    client = SimpleNamespace(
        wants_events=False, shows_progress=True, work_done_progress=bars, spawn=asyncio.create_task
    )
    announcing = asyncio.create_task(announce(client, service))
    asking = asyncio.create_task(service.index.query(slow))
    while (await shown.get())[1] != "Parsing files, 0 of 2":
        pass
    asking.cancel()
    assert await shown.get() == ("end", "Done")
    go_on.set()
    announcing.cancel()
    await service.close()
