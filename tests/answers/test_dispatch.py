import asyncio
import threading

from inline_snapshot import snapshot

from outrider.base.requests import Request
from outrider.base.settings import Settings
from outrider.index.storage.work import Cancelled
from outrider.service.service import Service
from tests.answers.checks import explore, intent


async def test_a_run_gives_its_sections_and_graph_as_data(shop):
    service = Service([shop], Settings)
    run = service.run(Request(kind="symbol", prompts=["Cart.total"]), lambda _: None)
    await run.done.wait()
    await service.close()
    sections = run.state.sections
    assert [(section.kind, section.title) for section in sections] == snapshot(
        [
            ("note", ""),
            ("definition", "Definition"),
            ("uses", "Callers"),
            ("impact", "Impact"),
            ("tests", "Tests"),
            ("callees", "Callees"),
            ("implementations", "Implementations"),
            ("neighbourhood", "Neighbourhood"),
            ("history", "History"),
        ]
    )
    assert all(section.markdown in run.state.answer for section in sections)
    [graph] = [section.graph for section in sections if section.graph]
    nodes = [graph.centre, *(node for relation in graph.relations for node in relation.nodes)]
    read = {citation.label for citation in run.state.citations if citation.verified}
    assert len(nodes) > 1
    assert {f"{node.path}:{node.line}" for node in nodes} <= read


async def test_a_person_can_have_every_row(index_of):
    calls = "from a import run\n" + "run()\n" * 20
    tree = {"a.py": "def run(): ...\n", "web/b.py": calls, "tests/c.py": calls, "dist/d.py": calls}
    index = index_of(tree)
    assert (await explore(index, "run", "uses")).count("`run()`") == 8
    assert (await explore(index, "run", "uses", in_full=True)).count("`run()`") == 60
    assert (await intent(index, "all uses of run")).in_full


async def test_cancelling_a_query_stops_its_work(index):
    started, ended = threading.Event(), []

    def work(snapshot):
        started.set()
        try:
            while True:
                snapshot.read("shop/web.py")
        except Cancelled:
            ended.append(True)

    task = asyncio.create_task(index.query(work))
    await asyncio.to_thread(started.wait)
    task.cancel()
    assert await index.query(lambda snapshot: snapshot.outline("shop/web.py"))
    assert ended
