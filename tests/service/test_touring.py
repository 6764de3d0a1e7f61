"""Tours: the index's steps, the children that study them, refreshing, and the exported page."""

import asyncio
import re

import pytest
from inline_snapshot import snapshot

from outrider.base.requests import Request
from outrider.reports.report import summary
from tests.scripted import scripted
from tests.trees import write_tree

APP = {
    "README.md": "# Shop\n\nIt sells things to people.\n",
    "page.html": '<form action="/orders" method="post">\n</form>\n',
    "web.py": """\
from flask import Flask

from orders import place

app = Flask(__name__)


@app.post("/orders")
def checkout():
    return place(1)
""",
    "orders.py": """\
import sqlite3


def place(item):
    database = sqlite3.connect("shop")
    database.execute("INSERT INTO orders (item) VALUES (?)", [item])
    return "placed"
""",
    "schema.sql": "CREATE TABLE orders (item INTEGER);\n",
}


@pytest.fixture
def app(tmp_path):
    return write_tree(tmp_path / "app", APP)


async def tour(session, *topic):
    request = Request(kind="tour", prompts=list(topic))
    return await session.ended(session.service.run(request, session.hear))


def place_in(request):
    return re.search(r'Yours is ".*?", at (\S+)\. ', request.raw)[1]


async def test_with_no_model_a_request_is_followed_to_its_table_and_exported(app):
    async with scripted(app, None) as session:
        whole, flow = await tour(session), await tour(session, "checkout")
        nothing = await tour(session, "zebra")
        page = await asyncio.to_thread(session.service.archive.export_tour, flow.conversation, None)
    assert [f"{step.title} at {step.citation.label}" for step in whole.steps] == snapshot(
        [
            "What this project is at README.md:3",
            "What leads to POST /orders at page.html:1-2",
            "POST /orders at web.py:8-10",
            "place at orders.py:4-7",
            "The table orders at schema.sql:1",
        ]
    )
    assert all(at.verified for step in whole.steps for at in step.citations)
    assert (nothing.status, nothing.cause) == snapshot(
        (
            "failed",
            "Nothing in this workspace matches 'zebra'. Try words that the code itself uses, or a URL.",
        )
    )
    assert page == snapshot("""\
# Tour of checkout

```mermaid
flowchart TD
  s1["1: page.html"]
  s2(["2: POST /orders"])
  s3["3: place"]
  s4[("4: orders")]
  s1 -->|"sends"| s2
  s2 -->|"calls"| s3
  s3 -->|"writes"| s4
```

## 1. What leads to POST /orders

[`page.html:1-2`][1]

`page.html` sends `POST /orders` at [`page.html:1`][2].

## 2. POST /orders

[`web.py:8-10`][3]

`checkout` handles `POST /orders`.

It calls `place`.

On the way it writes the table `orders`.

- Sent at [`page.html:1`][2]: `<form action="/orders" method="post">`

## 3. place

[`orders.py:4-7`][4]

`place` is called by `checkout`.

On the way it writes the table `orders`.

## 4. The table orders

[`schema.sql:1`][5]

This declares the table `orders`. The index found it written in 1 place. Writers include `place`.

[1]: /page.html#L1-L2
[2]: /page.html#L1
[3]: /web.py#L8-L10
[4]: /orders.py#L4-L7
[5]: /schema.sql#L1
""")


async def test_a_stored_tour_follows_edits_and_asks_again_only_about_stale_steps(app):
    def script(request):
        place = place_in(request)
        return "It is a table." if place.startswith("schema") and lazy else f"Look at {place}."

    lazy = True
    async with scripted(app, script) as session:
        first = await tour(session, "checkout")
        assert [child.status for child in first.children] == [*["completed"] * 3, "partial"]
        assert first.steps[2].text == "`orders.py:4-7`\n\nLook at `orders.py:4-7`."
        assert "This declares the table `orders`." in first.steps[3].text

        (app / "web.py").write_text("# Moved down.\n" + APP["web.py"])
        (app / "orders.py").write_text(APP["orders.py"].replace("placed", "done"))
        await asyncio.to_thread(session.service.workspace.refresh)
        [stored] = await asyncio.to_thread(session.service.archive.runs, first.conversation)
        drift = [(step.citation.moved, step.stale) for step in stored.steps]
        assert drift == [(0, False), (1, False), (0, True), (0, False)]

        lazy, session.requests[:] = False, []
        again = await tour(session, "checkout")
    assert sorted(map(place_in, session.requests)) == ["orders.py:4-7", "schema.sql:1"]
    assert again.status == "completed"
    assert again.steps[1].text == "`web.py:9-11`\n\nLook at `web.py:9-11`."
    assert not any(step.stale for step in again.steps)


async def test_a_class_that_handles_a_route_is_not_followed_into_its_other_routes(tmp_path):
    views = """\
from rest_framework import routers, viewsets
from rest_framework.decorators import action


class Notes(viewsets.ModelViewSet):
    @action(detail=False, methods=["post"])
    def wipe(self, request):
        return None


router = routers.SimpleRouter()
router.register("notes", Notes)
urlpatterns = router.urls
"""
    async with scripted(write_tree(tmp_path / "app", {"urls.py": views}), None) as session:
        run = await tour(session, "POST /notes/")
    assert [step.citation.label for step in run.steps] == ["urls.py:5-8"]


def flask_app(routes):
    """An application with a route for each of some paths, which runs the statement beside it."""
    handlers = (
        f'@app.post("{path}")\ndef handle{number}():\n    {statement}\n'
        for number, (path, statement) in enumerate(routes.items())
    )
    return "\n".join(["from flask import Flask\napp = Flask(__name__)", *handlers])


async def test_a_project_is_toured_by_what_it_says_it_is_for_and_in_its_own_language(tmp_path):
    routes = {
        f"/{table}{ending}": f'db.execute("INSERT INTO {table} (id) VALUES (1)")'
        for table, endings in {"users": ["/a", "/b", "/c", ""], "notes": ["/a", "/b", ""]}.items()
        for ending in endings
    }
    files = {
        "README.md": "# Pad\n\nIt keeps notes for its users.\n",
        "web.py": flask_app(routes),
        "schema.sql": "CREATE TABLE users (id INT);\n\nCREATE TABLE notes (id INT);\n",
        "ui/frame.ts": "export function frame() {\n" + "  draw();\n" * 8 + "}\n",
        **{f"ui/{name}.ts": 'import { frame } from "./frame";\nframe();\n' for name in "ab"},
    }
    async with scripted(write_tree(tmp_path / "app", files), None) as session:
        run = await tour(session)
    assert [step.title for step in run.steps[2:]] == [
        "POST /notes",
        "The table notes",
        "The table users",
    ]


@pytest.mark.parametrize(
    ("topic", "route"),
    [
        ("vote on a story", "POST /stories/upvote"),
        ("unvote a story", "POST /stories/unvote"),
        ("pin", "POST /pin/add"),
        ("remove a pin", "POST /pin/remove"),
    ],
)
async def test_a_route_that_undoes_is_toured_only_when_asked_for(tmp_path, topic, route):
    routes = dict.fromkeys(["/stories/unvote", "/stories/upvote"], "vote_on_story()")
    routes |= dict.fromkeys(["/pin/remove", "/pin/add"], "pass")
    files = {"web.py": flask_app(routes) + "\ndef vote_on_story():\n    return 1\n"}
    async with scripted(write_tree(tmp_path / "app", files), None) as session:
        run = await tour(session, topic)
    assert run.steps[0].title == route


async def test_top_level_statements_in_c_sharp_are_where_a_program_starts(tmp_path):
    files = {
        "A/Program.cs": "using System;\n[Serializable]\npublic partial class Program { }\n",
        "A/Tool.cs": "// A tool.\nusing X = A.B;\nstatic class Tool { void Run(int args) { } }\n",
        "Web/Program.cs": "\ufeffusing A;\r\n/* Go\r\non. */\r\nusing var app = Make();\r\n\r\nGo();",
    }
    async with scripted(write_tree(tmp_path / "app", files), None) as session:
        run = await tour(session)
    [start] = [step for step in run.steps if step.kind == "start"]
    assert start.citation.label == "Web/Program.cs:4-6"
    assert "Other entry points" not in start.text


async def test_with_no_model_the_totals_count_no_children(app):
    async with scripted(app, None) as session:
        run = await tour(session, "checkout")
    assert summary(run).startswith(f"{len(run.citations)} citations read")


async def test_a_php_application_starts_at_its_front_controller(tmp_path):
    script = "<?php\n// It will require this.\nrequire __DIR__ . '/../boot.php';\nrun();"
    files = {"public/index.php": script, "views/books/index.php": script}
    async with scripted(write_tree(tmp_path / "app", files), None) as session:
        run = await tour(session)
    [start] = [step for step in run.steps if step.kind == "start"]
    assert start.citation.label == "public/index.php:3-4"
    assert "Other entry points" not in start.text
