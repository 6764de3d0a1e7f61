import asyncio

import pytest

from outrider.base.errors import OutriderError
from outrider.base.folders import conversations_file, reports_folder
from outrider.base.requests import Attachment, Request
from outrider.reports.links import links
from tests.agent.test_team import READ, fanning, reader
from tests.scripted import is_main, scripted
from tests.trees import write_tree

CITED = "shop/checkout.py:6"


def launch(session, run):
    return session.service.launch(run.conversation, session.events.append)


async def test_a_conversation_goes_on_in_another_process_without_the_childrens_transcripts(shop):
    async with scripted(shop, fanning(["x"], answer=f"At {CITED}.")) as session:
        first = await session.ask("Why?")
    async with scripted(shop, lambda _: f"Still {CITED}.") as session:
        second = await session.ask("Sure?", conversation="last")
        (summary,) = session.service.archive.summaries()
        exported = session.service.archive.export(first.conversation)
    assert (summary.conversation, summary.title, summary.runs) == (first.conversation, "Why?", 2)
    assert "It charges at" in session.main[0].raw
    assert second.citations[0].verified
    assert exported.index("# Why?") < exported.index("# Sure?")
    assert b"only a reader sees" not in conversations_file().read_bytes()
    assert conversations_file().stat().st_mode & 0o077 == 0


async def test_a_long_question_and_its_attachments_are_stored_and_exported_whole(shop):
    text = "Why " + "and why " * 200 + "so?\n\n```\n  File 'cart.py'\n```"
    cart = shop / "shop/cart.py"
    attachments = Attachment(cart, (7, 8), "Cart.total", "symbol"), Attachment(cart, (1, 2))
    async with scripted(shop, None) as session:
        run = session.service.run(
            Request(kind="ask", prompts=[text], attachments=attachments), session.events.append
        )
        await run.done.wait()
        (stored,) = session.service.archive.runs("last")
        exported = session.service.archive.export("last")
    assert stored.title == text
    assert [(at["label"], at["kind"], at["line"]) for at in stored.wire()["attachments"]] == [
        ("Cart.total", "symbol", 7),
        ("cart.py:1-2", "selection", 1),
    ]
    assert f"````\n{text}\n````\n\nAttached: `Cart.total`, `cart.py:1-2`" in exported


async def test_deleting_leaves_no_trace_and_another_workspace_sees_nothing(shop):
    async with scripted(shop, None) as session, scripted(shop / "shop", None) as other:
        run = await session.ask("zebra cart total")
        assert other.service.archive.summaries() == []
        with pytest.raises(OutriderError, match="no conversation"):
            other.service.archive.delete(run.conversation)
        session.service.archive.delete(run.conversation)
    assert b"zebra" not in conversations_file().read_bytes()
    assert list(reports_folder().iterdir()) == []


@pytest.mark.parametrize(
    ("edit", "moved", "stale"),
    [
        (
            lambda text: "# one\n# two\n" + text.replace("    return charge", "\treturn charge"),
            2,
            False,
        ),
        (lambda text: text.replace("cart.total()", "0"), 0, True),
        (lambda text: "\n" + text + text, 0, True),
    ],
)
async def test_a_citation_follows_its_lines_or_is_marked_stale(shop, edit, moved, stale):
    async with scripted(shop, reader) as session:
        run = await session.explore("x")
        write_tree(shop, {"shop/checkout.py": edit((shop / "shop/checkout.py").read_text())})
        (citation,) = session.service.archive.runs(run.conversation)[0].citations
        exported = session.service.archive.export(run.conversation)
    assert (citation.moved, citation.stale) == (moved, stale)
    assert (f"checkout.py#L{6 + moved} " in exported, "(changed since)" in exported) == (
        True,
        stale,
    )


async def test_a_stopped_child_hands_back_what_it_had_and_can_be_retried_alone(shop):
    stuck, mended = asyncio.Event(), []

    async def child(request):
        if request.prompt.startswith("slow") and request.results and not mended:
            stuck.set()
            await asyncio.Event().wait()
        return reader(request)

    async with scripted(shop, child) as session:
        started = session.service.run(Request(prompts=["slow", "quick"]), session.events.append)
        await stuck.wait()
        session.service.runs.cancel(None, 1)
        first = await session.ended(started)
        mended.append(len(session.requests))
        second = await session.ended(launch(session, first).retry(None, 1))
    assert (first.children[0].status, first.children[0].report) == (
        "cancelled",
        "Before it ended, it had read `shop/checkout.py:1-10`.",
    )
    assert [child.status for child in second.children] == ["completed", "completed"]
    assert {request.prompt[:4] for request in session.requests[mended[0] :]} == {"slow"}


async def test_a_follow_up_starts_a_fresh_child_from_the_report_and_its_lines(shop):
    async with scripted(
        shop, lambda r: f"Yes, {CITED}." if "follows up" in r.prompt else reader(r)
    ) as session:
        first = await session.explore("x")
        second = await session.ended(launch(session, first).follow_up(None, 1, "Really?"))
    assert "It charges at" in session.requests[-1].prompt
    assert "6\t    return charge(cart.total())" in session.requests[-1].message
    assert "only a reader sees" not in session.requests[-1].raw
    assert (second.conversation, second.citations[0].verified) == (first.conversation, True)


async def test_a_second_symbol_in_a_conversation_gets_its_own_explanation(shop):
    async with scripted(shop, reader) as session:
        first = await session.ended(
            session.service.run(Request(kind="symbol", prompts=["Cart.total"]), session.hear)
        )
        second = await session.ended(
            session.service.run(
                Request(kind="symbol", prompts=["charge"]), session.hear, first.conversation
            )
        )
    assert (second.conversation, second.children[0].usage.requests > 0) == (
        first.conversation,
        True,
    )


async def test_no_failed_resume_follow_up_or_moved_line_makes_a_child_run_again(shop):
    broken = ["after the children", "at once"]

    def script(request):
        if is_main(request) and broken and (request.results or len(broken) == 1):
            raise OutriderError(broken.pop(0))
        return fanning(["x"])(request)

    async with scripted(shop, script) as session:
        first = await session.ask("Why?")
        await session.ended(launch(session, first).follow_up(None, 1, "Really?"))
        assert (await session.ended(launch(session, first).retry(None, None))).cause == "at once"
        write_tree(shop, {"shop/checkout.py": "# new\n" + (shop / "shop/checkout.py").read_text()})
        (child,) = (await session.ended(launch(session, first).retry(None, None))).children
    assert (child.usage.requests, child.report) == (0, "It charges at `shop/checkout.py:7`.")


async def test_an_export_keeps_two_runs_uses_of_one_label_apart(shop):
    async with scripted(shop, lambda r: CITED if r.results else READ) as session:
        first = await session.ask("Why?")
        write_tree(shop, {"shop/checkout.py": "# new\n" + (shop / "shop/checkout.py").read_text()})
        await session.ask("Again?", conversation=first.conversation)
        found = links(session.service.archive.export(first.conversation))
    assert (found[0].line, found[-1].line) == (7, 6)


async def test_a_long_conversation_is_compacted_and_keeps_its_findings(shop, monkeypatch):
    def script(request):
        return (
            fanning(["x"])(request)
            if "First?" in request.prompt[:20] or not is_main(request)
            else f"At {CITED}."
        )

    monkeypatch.setattr("outrider.service.conversations.USUAL_WINDOW", 10)
    async with scripted(shop, script) as session:
        first = await session.ask("First? cart total")
        second = await session.ask("Second?", conversation=first.conversation)
        assert len(session.service.archive.runs(first.conversation)) == 2
    assert "from_the_index" in session.main[0].raw
    assert "from_the_index" not in session.main[-1].raw
    for kept in ("Asked: First?", f"It charges at `{CITED}`", "Done."):
        assert kept in session.main[-1].prompt
    assert second.citations[0].verified
