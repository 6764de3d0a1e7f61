import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from outrider.base.errors import OutriderError
from outrider.base.folders import conversations_file
from outrider.service.store import FORMAT
from tests.agent.test_team import fanning, reader
from tests.model_server import ModelServer
from tests.scripted import is_main, scripted

HERE = Path(__file__).parent


def restore(root, version):
    conversations_file().parent.mkdir(parents=True)
    script = (HERE / f"format{version}.sql").read_text().replace("file:///project", root.as_uri())
    with closing(sqlite3.connect(conversations_file())) as database:
        database.executescript(script)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
async def test_a_store_of_every_format_opens_whole_and_goes_on(shop, version):
    restore(shop, version)
    async with scripted(shop, lambda _: "At shop/checkout.py:6.") as session:
        first, second = session.service.archive.runs("last")
        third = await session.ask("Sure?", conversation="last")
    assert (first.title, first.answer, first.status) == (
        "Why?",
        "It charges at `shop/checkout.py:6`.",
        "completed",
    )
    assert (first.children[0].prompt, first.children[0].citations[0].stale) == ("Payments", False)
    assert (first.request.attachments[0].lines, second.request.after) == ((8, 8), (first.run, 1))
    assert "I selected shop/cart.py:8" in session.main[0].raw  # the stored messages, not a digest
    assert "Asked: Really?" in session.main[0].prompt
    assert third.citations[0].verified


def newer(data):
    return data[:60] + (FORMAT + 1).to_bytes(4) + data[64:]


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (newer, "newer Outrider"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:4096] + b"\xff" * (len(data) - 4096), "damaged"),
        (lambda _: b"my notes" * 100, "damaged"),
    ],
)
async def test_a_newer_or_damaged_store_is_reported_and_left_alone(shop, spoil, problem):
    restore(shop, FORMAT)
    conversations_file().write_bytes(spoilt := spoil(conversations_file().read_bytes()))
    async with scripted(shop, None) as session:
        run = await session.ask("cart total")
        with pytest.raises(OutriderError, match=problem):
            session.service.archive.summaries()
    assert (run.status, bool(run.answer)) == ("completed", True)
    assert "was not saved" in run.cause
    assert problem in run.cause
    assert conversations_file().read_bytes() == spoilt


async def test_a_conversation_with_a_damaged_row_is_reported_and_can_be_deleted(shop):
    restore(shop, FORMAT)
    with closing(sqlite3.connect(conversations_file())) as database, database:
        database.execute("UPDATE conversations SET shown = '{'")
    async with scripted(shop, None) as session:
        (summary,) = session.service.archive.summaries()
        with pytest.raises(OutriderError, match="damaged"):
            await session.ask("Sure?", conversation=summary.conversation)
        session.service.archive.delete(summary.conversation)
        assert session.service.archive.summaries() == []


def test_after_a_kill_resuming_pays_for_no_finished_child_twice(shop):
    stuck, release = threading.Event(), threading.Event()

    def child(request):
        if request.prompt.startswith("slow") and request.results and not stuck.is_set():
            stuck.set()
            release.wait()
        return reader(request)

    def outrider(*arguments):
        return [sys.executable, "-m", "outrider", *arguments, "--root", shop]

    with ModelServer(fanning(["quick", "slow"], child)) as model:
        using = ["--model", "openai-chat:x", "--base-url", model.url]
        with subprocess.Popen(outrider("ask", "Why?", *using)) as first:
            assert stuck.wait(60)
            while "It charges" not in subprocess.check_output(
                outrider("conversations", "--export", "last"), text=True
            ):
                pass
            busy = subprocess.run(
                outrider("ask", "--resume", "last"), capture_output=True, text=True
            )
            first.kill()
        before = len(model.requests)
        run = json.loads(
            subprocess.check_output(outrider("ask", "--resume", "last", "--json", *using))
        )
    assert (
        "### slow"
        in subprocess.check_output(outrider("conversations", "--export", "last"), text=True).split(
            "\n# Why?"
        )[0]
    )
    assert "still answering" in busy.stderr
    assert [(child["status"], child["usage"]["requests"]) for child in run["children"]] == [
        ("completed", 0),
        ("completed", 2),
    ]
    assert {request.prompt[:4] for request in model.requests[before:] if not is_main(request)} == {
        "slow"
    }
    assert "It charges at" in model.requests[before].prompt
