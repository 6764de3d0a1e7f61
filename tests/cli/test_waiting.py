import asyncio
import io
import sys
import threading

from outrider.answers import dispatch
from outrider.base.requests import Request
from outrider.base.runs import ChildEvent
from outrider.base.settings import Settings
from outrider.cli.answer import Answer
from outrider.cli.waiting import waiting
from outrider.index.model import Progress
from outrider.service.service import Service


class Terminal(io.StringIO):
    def isatty(self):
        return True


async def test_a_terminal_is_told_how_far_the_work_is(monkeypatch):
    monkeypatch.setattr("outrider.cli.waiting.QUIET_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    async with waiting() as show:
        show(Progress("Parsing files", 1200, 8936))
        while "Parsing files, 1,200 of 8,936" not in screen.getvalue():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert screen.getvalue().endswith("\x1b[2K")  # the line is erased


async def test_sections_come_out_when_ready_and_a_slow_one_shows_progress(
    shop, monkeypatch, capsys
):
    monkeypatch.setattr("outrider.service.progress.QUIET_SECONDS", 0)
    monkeypatch.setattr("outrider.service.progress._SAMPLE_SECONDS", 0.01)
    seen, go_on, answer = asyncio.Event(), threading.Event(), Answer()

    def slow_uses(subject, snapshot):
        for _ in snapshot.store.work.through("Parsing files", "ab"):
            go_on.wait()
        return ["None."]

    def listener(event):
        if isinstance(event, ChildEvent):
            answer.print_ready(run.state)
            if event.state.prompt == "Callers" and event.state.step.endswith("files, 0 of 2"):
                seen.set()

    monkeypatch.setitem(dispatch._ASPECTS, "uses", slow_uses)
    service = Service([shop], Settings)
    run = service.run(Request(kind="symbol", prompts=["Cart.total"]), listener)
    await seen.wait()
    early = capsys.readouterr().out
    go_on.set()
    await run.done.wait()
    answer.print_rest(run.state)
    await service.close()
    assert "## Definition" in early and "## Callers" not in early
    assert early + capsys.readouterr().out == run.state.answer + "\n"
