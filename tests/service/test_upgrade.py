"""What Outrider 0.1.0 saved. Its three conversations are on the `shop` tree:

- a symbol's report and a question, with no model;
- a question with two children, a follow-up, a plan, a build that edited, and a review;
- a question that was stopped after its one child had reported.
"""

import json
import shutil
import sqlite3
import tomllib
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from outrider.agent.permissions import Rules
from outrider.base.errors import OutriderError
from outrider.base.folders import config_file, conversations_file
from outrider.base.settings import merge, sources
from outrider.service.reverting import revert
from outrider.service.store import FORMAT
from tests.agent.test_team import fanning
from tests.scripted import Person, scripted
from tests.trees import write_tree

SAVED = Path(__file__).with_name("saved-0.1.0")


@pytest.fixture
def conversations(shop):
    """Restores the store, and the tree as the build left it. Gives the ids, oldest first."""
    cart = (shop / "shop/cart.py").read_text()
    rounded = cart.replace("sum(self.prices)", "round(sum(self.prices), 2)")
    write_tree(shop, {"shop/cart.py": rounded, "NOTES.md": "Totals are rounded.\n"})
    script = (SAVED / "conversations.sql").read_text(encoding="utf-8")
    script = script.replace("file:///project", shop.as_uri())
    conversations_file().parent.mkdir(parents=True)
    with closing(sqlite3.connect(conversations_file())) as database:
        database.executescript(script.replace('"/project', f'"{shop.as_posix()}'))
    return [id for (id,) in rows("SELECT id FROM conversations ORDER BY updated")]


def rows(query, *parameters):
    with closing(sqlite3.connect(conversations_file())) as database:
        return database.execute(query, parameters).fetchall()


def stored(conversation):
    """Its runs as plain JSON, read without Outrider."""
    children = "SELECT state FROM children WHERE run = ? ORDER BY id"
    runs = rows("SELECT id, state FROM runs WHERE conversation = ? ORDER BY rowid", conversation)
    return [
        json.loads(state) | {"children": [json.loads(child) for (child,) in rows(children, run)]}
        for run, state in runs
    ]


def without_new_fields(new, old):
    if isinstance(old, dict):
        return {name: without_new_fields(new[name], value) for name, value in old.items()}
    if isinstance(old, list):
        return [without_new_fields(*pair) for pair in zip(new, old, strict=True)]
    return new


async def test_every_field_opens_as_it_was_saved_before_and_after_the_store_is_upgraded(
    shop, conversations
):
    saved = [stored(conversation) for conversation in conversations]
    assert [len(runs) for runs in saved] == [2, 5, 1]
    async with scripted(shop, None) as session:
        for version in (1, FORMAT):
            assert rows("PRAGMA user_version") == [(version,)]
            opened = [
                [json.loads(run.stored()) for run in session.service.archive.load(at).runs]
                for at in conversations
            ]
            assert without_new_fields(opened, saved) == saved
            await session.ask("cart total")


async def test_an_export_holds_every_answer_and_citations_follow_their_lines(shop, conversations):
    write_tree(shop, {"shop/checkout.py": "\n" + (shop / "shop/checkout.py").read_text()})
    async with scripted(shop, None) as session:
        exported = "".join(map(session.service.archive.export, conversations))
        asked, _, plan, build, review = session.service.archive.runs(conversations[1])
    titles = [run["title"] for conversation in conversations for run in stored(conversation)]
    assert [title for title in titles if f"# {title}" not in exported] == []
    for said in ("The sum of all prices.", "The model is down.", "Floats still drift.", "NOTES.md"):
        assert said in exported
    assert [
        (run.citations[0].moved, run.citations[0].stale)
        for run in (asked, asked.children[0], plan, build, review)
    ] == [(1, False), (1, False), (0, True), (0, False), (0, False)]


async def test_a_conversation_goes_on_with_its_messages_and_what_it_read(shop, conversations):
    async with scripted(shop, lambda _: "At shop/cart.py:10 and shop/checkout.py:5-6.") as session:
        run = await session.ask("Sure?", conversations[1])
    assert (run.status, run.agent) == ("completed", "code-reviewer")
    assert [citation.verified for citation in run.citations] == [True, True]
    for said in ("支払い", "It charges at", "Exit status 0.", "Floats still drift."):
        assert said in session.main[0].raw


async def test_a_model_takes_up_a_conversation_that_had_none(shop, conversations):
    async with scripted(shop, lambda _: "At shop/checkout.py:6.") as session:
        run = await session.ask("Who calls it?", conversations[0])
    assert "Asked: Explore Cart.total" in session.main[0].prompt
    assert run.citations[0].verified


async def test_a_stopped_run_resumes_without_paying_for_its_child_again(shop, conversations):
    async with scripted(shop, fanning(["Receipts"])) as session:
        launch = session.service.launch(conversations[2], session.hear)
        run = await session.ended(launch.retry(None, None))
    assert (run.status, session.children) == ("completed", [])
    assert "It charges at" in session.main[0].raw


async def test_edits_that_have_no_record_are_not_reverted(shop, conversations):
    async with scripted(shop, None) as session:
        with pytest.raises(OutriderError, match="kept no record"):
            await revert(session.service.workspace, Person(), conversations[1], None)
    assert (shop / "NOTES.md").exists()


def test_every_setting_keeps_its_value():
    config_file().parent.mkdir(parents=True)
    shutil.copy(SAVED / "config.toml", config_file())
    saved, settings = tomllib.loads(config_file().read_text()), merge(sources({}))
    values = json.loads(msgspec.json.encode(settings))
    assert without_new_fields(values, saved) == saved
    assert Rules(settings).edit("uv.lock", by_child=False) == "deny"
