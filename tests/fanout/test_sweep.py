import asyncio
import random
from collections import Counter
from pathlib import Path
from textwrap import dedent
from unittest import mock
from urllib.parse import urlparse

import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.base.sweeps import tally
from outrider.fanout.sweep.estimate import GO_ON, STOP
from outrider.fanout.sweep.replies import stated
from outrider.service.store import Store
from tests.fanout.sweeping import (
    OVER,
    QUESTION,
    asked,
    handlers,
    is_right,
    judge,
    names,
    resumed,
    start,
    swept,
)
from tests.model_server import Billed, Call
from tests.scripted import Person, is_main, scripted, served
from tests.trees import git, write_tree


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ("1. yes: it does a.py:3\n3. No - never a.py:9", {1: "yes", 3: "no"}),
        ("- **Item 2** (`f`): **No**, it drops it at a.py:3", {2: "no"}),
        ("| 1 | f | unclear | see a.py:3 |", {1: "unclear"}),
        ("### Item 1: f at a.py:3\nAnswer: Yes\nReason: it does", {1: "yes"}),
        ("1. No check is made, so: yes `a.py:3`", {1: "yes"}),
        ("1) Yes it does a.py:3\n2) No it does not a.py:9", {1: "yes", 2: "no"}),
        ("1. No check is made at a.py:3", {}),
        ("1. yes: a.py:3\n1. no: a.py:3", {}),
        ("All of them are fine.", {}),
        ("1. ✅ Yes — a.py:3\n2. ❌ No — a.py:9", {1: "yes", 2: "no"}),
        ('```json\n[{"item": 2, "answer": "No", "reason": "a.py:3"}]\n```', {2: "no"}),
        ("1. Needs a login: yes. Checks the owner: no. a.py:3", {}),
        ("1. `f`\n- Needs a login: yes\n- Checks the owner: no", {}),
        ("1. yes: a.py:3. Wait, that is the login. Actually: no", {}),
        ("1. yes: a.py:3\n\nCorrection: item 1 should be no.", {}),
        ("1. Yes and no: a.py:3\n2. yes, no or unclear: a.py:9", {}),
        ("1. It is public a.py:3\nOverall: yes, they are fine.", {}),
        ("1. It is public a.py:3\n2-4. yes: a.py:9\nItems 5 and 6: yes", {}),
        ("1. **No** never checks a.py:3\n2. **Yes** and **no**: a.py:9", {1: "no"}),
        ("1. Not sure - yes, probably a.py:3", {1: "unclear"}),
        ("1. no: it does this:\n   1. loads\n   2. logs in: yes, a.py:9", {1: "no"}),
        ("<think>\n1. yes: a.py:3\n</think>\n2. no: a.py:9", {2: "no"}),
        ("1. yes: it passes `ask(default=no, x)` a.py:3", {1: "yes"}),
    ],
)
def test_verdicts_are_read_as_models_write_them_and_never_guessed(report, expected):
    assert {number: answer for number, (answer, _) in stated(report).items()} == expected


def test_the_answer_for_a_single_item_needs_no_number():
    assert stated("No, see a.py:3", is_single=True) == {1: ("no", "see a.py:3")}
    assert stated("No, see a.py:3") == {}


async def test_every_item_is_accounted_for_and_a_skipped_one_is_asked_again_once(root):
    def child(request):
        skipped = ["handle1", *["handle2"] * (names(session.requests).count("handle2") == 1)]
        return judge(request, skipped).replace("app/part000.py:21", "app/part000.py:99")

    async with scripted(handlers(root, 6), child, max_parallel=1) as session:
        run = await swept(session)
    assert run.answer == snapshot("""\
6 items: 2 no, 2 yes, 1 unclear, 1 not examined.

| Item | Place | Verdict |
| --- | --- | --- |
| `handle0` | `app/part000.py:6` | no: as it reads `app/part000.py:6` |
| `handle5` | `app/part000.py:31` | no: as it reads `app/part000.py:31` |
| `handle3` | `app/part000.py:21` | unclear: It said yes, but cited no line of this item. as it reads `app/part000.py:99` (not read) |
| `handle1` | `app/part000.py:11` | not examined |
| `handle2` | `app/part000.py:16` | yes: as it reads `app/part000.py:16` |
| `handle4` | `app/part000.py:26` | yes: as it reads `app/part000.py:26` |\
""")
    assert names(session.requests) == [f"handle{n}" for n in (0, 1, 2, 3, 4, 5, 1, 2, 3)]
    assert (run.status, run.cause, run.sweeps[0].plan) == snapshot(
        (
            "partial",
            "1 of 6 items got no verdict. It gave no cited verdict for 1 item.",
            "6 items. 6 to examine in 1 batch: about 2,700 tokens.",
        )
    )
    assert session.requests[0].tools == ["read", "glob", "grep", "lsp"]
    assert run.wire()["items"][1]["verdict"] is None
    assert "[`app/part000.py:6`][1]" in Path(urlparse(run.report_uri).path).read_text()


@pytest.mark.slow
async def test_a_verdict_that_cites_only_another_item_is_not_taken(root):
    reply = "1. no: app/part000.py:6\n2. no: app/part000.py:6, which calls store.py:1"
    async with scripted(handlers(root, 2), lambda _: reply) as session:
        run = await swept(session)
    assert [item.answer for item in run.items] == ["no", "unclear"]


async def test_run_again_it_asks_only_about_what_changed(root):
    def child(request):
        if "handle7" in names([request]) and not request.results:
            return [Call("read", path="rules.py")]
        return judge(request)

    write_tree(handlers(root, 8), {"rules.py": "STRICT = True\n"})
    first = root / "app/part000.py"
    async with scripted(root, child, max_parallel=1) as session:
        with mock.patch("outrider.fanout.sweep.batches._MOST_ITEMS", 7):
            await swept(session)
        session.requests.clear()
        first.write_text("# Moved down.\n" + first.read_text().replace("log", "check_owner", 1))
        run = await swept(session)
        assert (names(session.requests), tally(run.items)) == (["handle0"], "8 items: 1 no, 7 yes")
        assert run.items[1].verdict == "yes: as it reads `app/part000.py:12`"
        session.requests.clear()
        (root / "rules.py").write_text("STRICT = False\n")
        await swept(session)
        assert set(names(session.requests)) == {"handle7"}
        assert not any(item.reused for item in (await swept(session, fresh=True)).items)


@pytest.mark.slow
async def test_an_edit_to_what_an_item_uses_overturns_its_verdict_though_no_child_read_it(root):
    rules = "STRICT = True\n\n\ndef owns(item):\n    return STRICT\n"
    guard = "from rules import owns\n\n\ndef check_owner(item):\n    assert owns(item)\n"
    write_tree(handlers(root, 2), {"rules.py": rules, "guard.py": guard})
    part = root / "app/part000.py"
    part.write_text("from guard import check_owner\n" + part.read_text())
    async with scripted(root, judge) as session:
        await swept(session)
        for text, again in [(f"X = 1\n{rules}", []), (rules.replace("True", "0"), ["handle1"])]:
            session.requests.clear()
            (root / "rules.py").write_text(text)
            await swept(session)
            assert names(session.requests) == again


@pytest.mark.slow
async def test_it_asks_before_it_starts_what_will_not_fit(root):
    user = Person(STOP, GO_ON)
    async with scripted(handlers(root, 9), judge, user, max_run_tokens=6_000) as session:
        run = await swept(session)
        assert (run.status, session.requests) == ("cancelled", [])
        assert "will not fit the run's budget of 6,000 tokens" in user.prompts[0].note
        assert (await resumed(session)).status == "completed"


@pytest.mark.slow
async def test_a_spent_budget_keeps_its_verdicts_and_resuming_does_the_rest(root):
    def child(request):
        return Billed(judge(request), input=1_500)

    async with served(handlers(root, 70), child, "openai-chat:a", max_run_tokens=9_000) as session:
        run = await swept(session)
        assert (run.status, run.remedy.name) == ("partial", "max_run_tokens")
        while run.status != "completed":
            run = await resumed(session)
    assert all(map(is_right, run.items))
    assert len(names(session.requests)) == 70


@pytest.mark.slow
async def test_a_model_that_always_fails_is_not_tried_on_every_batch(root):
    def child(request):
        raise OutriderError("It is down.")

    async with scripted(handlers(root, 140), child, max_parallel=1) as session:
        run = await swept(session)
    assert (run.status, run.cause) == ("failed", "140 of 140 items got no verdict. It is down.")
    assert len(session.requests) < 12


@pytest.mark.parametrize("count", [15, pytest.param(200, marks=pytest.mark.slow)])
async def test_the_main_agent_gets_counts_and_a_bounded_list_of_exceptions(root, count):
    def script(request):
        if not is_main(request):
            return judge(request)
        call = Call("sweep", question=QUESTION, over=OVER)
        return "See app/part000.py:6, app/part000.py:11." if request.results else [call]

    async with scripted(handlers(root, count), script, max_parallel=16) as session:
        run = await session.ask("Hello")
    counts, *rows = session.main[-1].results[0].split("\n")
    assert counts == f"{count:,} items: {count // 5} no, {count - count // 5} yes."
    assert rows[0] == "- `handle0` at `app/part000.py:6`: no: as it reads `app/part000.py:6`"
    assert len(rows) == min(count // 5, 31)
    assert run.answer == "See `app/part000.py:6`, `app/part000.py:11` (not read)."
    assert (run.status, len(run.items)) == ("completed", count)


SETS = {
    "app.py": """\
        from flask import Flask

        app = Flask(__name__)


        class Base:
            def run(self): ...


        class Job(Base):
            def run(self):
                return 1  # TODO


        @app.get("/jobs")
        def jobs():
            return Job().run()


        def old():
            return "gone soon"
        """,
    "notes.txt": "TODO\n",
}


async def test_with_no_model_each_set_is_listed(root):
    write_tree(root, {path: dedent(text) for path, text in SETS.items()})
    for command in ("init -qb main", "add .", "commit -qm First"):
        git(root, *command.split())
    app = root / "app.py"
    app.write_text(app.read_text().replace("return 1", "return 2").split("\n\ndef old")[0])
    (root / "notes.txt").write_text("TODO\nmore\n")
    (root / "remark.py").write_text("# A remark.\n")
    found = {}
    async with scripted(root, None) as session:
        sets = "routes callers:Job.run implementations:Base files:*.txt matches:TODO changes"
        for over in sets.split():
            run = await swept(session, over)
            assert run.status == "completed"
            found[over] = [f"{at.name} {at.path}:{at.line} {at.note}".strip() for at in run.items]
        assert run.sweeps[0].notes[-1] == "Only comments or blank lines changed in remark.py."
        with pytest.raises(OutriderError, match="Cannot sweep over 'callers'"):
            start(session, "callers")
        with mock.patch("outrider.answers.sets.evidence.MAX_ITEMS", 1):
            refused = await swept(session, "files:*")
    assert found == snapshot(
        {
            "routes": ["GET /jobs app.py:16"],
            "callers:Job.run": ["jobs app.py:17"],
            "implementations:Base": ["Job app.py:10"],
            "files:*.txt": ["notes.txt notes.txt:1"],
            "matches:TODO": ["Job.run app.py:12", "notes.txt notes.txt:1"],
            "changes": [
                "Job.run app.py:11 edited",
                "old app.py:17 removed",
                "notes.txt notes.txt:2 edited",
            ],
        }
    )
    assert (refused.status, refused.cause) == snapshot(
        (
            "failed",
            "That set has over 1 items, which is the limit. Name a smaller folder or one kind of file, as in files:src/api/**/*.py.",
        )
    )


@pytest.mark.slow
async def test_a_retried_child_s_items_are_asked_about_again_and_no_others(root):
    async with scripted(handlers(root, 8), judge) as session:
        await swept(session)
        session.requests.clear()
        run = await resumed(session, child=2)
        assert names(session.requests) == [f"handle{n}" for n in (4, 5, 6, 7)]
        await session.ask("So?", conversation="last")
    assert all(map(is_right, run.items))
    assert "8 items: 2 no, 6 yes." in session.main[0].prompt
    assert "handle1" not in session.main[0].prompt


@pytest.mark.slow
async def test_an_item_that_was_read_only_in_part_says_so(root):
    write_tree(root, {"big.py": "".join(f"x{n} = {'1' * 300}\n" for n in range(400))})
    async with scripted(root, judge) as session:
        run = await swept(session, "files:big.py")
        write_tree(root, {"wide.js": f"{'a();' * 200}eval(b);\n"})
        assert "(1 line of it not read)" in (await swept(session, "matches:eval")).answer
    assert "did not fit. Read them" in session.requests[0].prompt
    assert "1 item read only in part" in run.answer


@pytest.mark.slow
async def test_a_thousand_items_are_judged_once_under_failures_stops_and_crashes(root):
    """A crash is a store that takes no more writes. Each verdict must be stored exactly once."""
    chance, saved, real_save = random.Random(20), Counter(), Store.save
    endings = iter(["stop", "crash"] * 2)
    ending, writes_left = None, 0

    async def child(request):
        assert not any(saved[name] for name in names([request]))
        await asyncio.sleep(0)
        if (luck := chance.random()) < 0.1:
            raise OutriderError("The model failed.")
        return judge(request, [asked(request)[0][1]] * (luck < 0.3 and len(asked(request)) > 1))

    def save(store, run, children, memory=None, items=()):
        nonlocal writes_left
        writes_left -= 1
        if ending == "crash" and writes_left < 0:
            return loop.call_soon_threadsafe(live.cancel)  # nothing more reaches the disk
        real_save(store, run, children, memory, items)
        judged = [item for item in items if item.answer and not item.reused]
        saved.update(item.name for item in judged)
        assert len(store.verdicts([at.key for at in judged], None, [run.run])) == len(judged)
        if ending == "stop" and writes_left < 0:
            loop.call_soon_threadsafe(live.cancel)
        return None

    loop = asyncio.get_running_loop()
    async with scripted(handlers(root, 1_000), child, max_parallel=16) as session:
        with (
            mock.patch.object(Store, "save", save),
            mock.patch("outrider.service.store._is_alive", return_value=False),
        ):
            ending, writes_left, live = next(endings), 40, start(session)
            while (await session.ended(live)).status != "completed":
                stored = session.service.archive.runs("last")[-1]
                assert {at.name for at in stored.items if at.answer} == set(saved)
                ending, writes_left = next(endings, None), chance.randrange(36, 60)
                live = session.service.launch("last", session.hear).retry(None, None)
    assert saved == Counter(f"handle{n}" for n in range(1_000))
    assert tally(live.state.items) == "1,000 items: 200 no, 800 yes"
    assert all(map(is_right, live.state.items))


@pytest.mark.slow
async def test_a_crash_after_any_write_loses_no_stored_verdict(root):
    real_save, handled = Store.save, handlers(root, 12)
    for step in range(1, 8):
        writes, saved = iter(range(step)), set()

        def save(store, run, children, memory=None, items=(), writes=writes, saved=saved):
            if next(writes, None) is not None:
                real_save(store, run, children, memory, items)
                saved.update(item.name for item in items if item.answer)

        async with scripted(handled, judge) as session:
            with mock.patch.object(Store, "save", save):
                await swept(session, fresh=True)
            session.requests.clear()
            with mock.patch("outrider.service.store._is_alive", return_value=False):
                [stored] = session.service.archive.runs("last")
                run = stored if stored.status == "completed" else await resumed(session)
        assert sorted([*saved, *names(session.requests)]) == sorted(at.name for at in run.items)
        assert tally(run.items) == "12 items: 3 no, 9 yes"


@pytest.mark.slow
async def test_a_stop_at_any_event_keeps_every_verdict_that_was_announced(root):
    async with scripted(handlers(root, 5), judge) as session:
        await swept(session)
        for step in range(len(session.events)):
            events, live = iter(range(step)), start(session, fresh=True)
            session.on_event = lambda _, events=events, live=live: (
                next(events, None) is None and asyncio.get_running_loop().call_soon(live.cancel)
            )
            run = await session.ended(live)
            judged = [item.name for item in run.items if item.answer]
            session.requests.clear()
            run = run if run.status == "completed" else await resumed(session)
            assert sorted(judged + names(session.requests)) == [f"handle{n}" for n in range(5)]
            assert all(map(is_right, run.items))
