from types import SimpleNamespace

import pytest
from inline_snapshot import snapshot

from outrider.agent.tools import glob, grep, read
from outrider.answers.answer import plain
from outrider.answers.dispatch import explored
from outrider.answers.target import UnknownSymbol
from outrider.answers.wires import listed
from outrider.base.errors import OutriderError
from outrider.base.requests import Attachment, Cursor
from outrider.citations.shown import Shown
from outrider.reports.briefing import prime
from tests.answers.checks import ask, explore, find, titles, tool


async def test_nothing_is_said_only_of_what_was_read(index_of):
    tree = {"a.py": "class Lone: ...\n", "gen/b.py": "Lone()\n", "c.py": "Lone()\0"}
    told = await explore(
        index_of(tree | {".gitignore": "gen/\n"}), "Lone", "uses", "implementations"
    )
    assert told == snapshot("""\
## Uses
Nothing in the files that were read refers to `Lone` by name. Not read: `c.py` (a binary file); `gen/` (ignored by `gen/`, line 1 of .gitignore).

A framework, a library or reflection may still run it in a way that was not recognised.

## Subclasses
Nothing in the files that were read extends it. Not read: `c.py` (a binary file); `gen/` (ignored by `gen/`, line 1 of .gitignore).
""")


async def test_a_name_that_is_not_found_names_the_rule_that_may_hide_it(index_of):
    index = index_of({"a.py": "def total(): ...\n", ".gitignore": "/*\n"})
    with pytest.raises(OutriderError) as error:
        await find(index, "total")
    assert str(error.value) == snapshot("""\
No symbol named total was found in this workspace. It may be in a file that is named below.
Not read: a.py (ignored by /*, line 1 of .gitignore).\
""")
    assert "ignored by `/*`, line 1 of .gitignore" in await ask(index, "how is a total made?")


async def test_uses_in_other_languages_and_templates_are_shown(index_of):
    index = index_of("""
        #- src/money.ts
        export function round() {}
        #- src/Tag.groovy
        // a price
        round(1)
        #- page.html
        {{ round }}
    """)
    assert await explore(index, "round", "uses") == snapshot("""\
## Callers
1 call of the name `round`: 0 confirmed, 1 possible, 0 excluded.

**Possible (what the name means there is unknown)**

- `src/Tag.groovy:2`: `round(1)` (in a file that is not parsed)

**Named in a string, a template or configuration**

- `page.html:1`: `{{ round }}`

The name is on 3 lines, declarations included: 1 confirmed, 1 possible, 1 mention, 0 excluded.
""")


async def test_a_subclass_that_is_only_matched_by_name(index_of):
    tree = {"Shape.swift": "class Shape {}\n", "Square.swift": "class Square : Shape {}\n"}
    index = index_of(tree)
    assert await explore(index, "Shape", "implementations") == snapshot("""\
## Subclasses
**Possible (matched by name)**

- `Square` `Square.swift:1`: `class Square : Shape {}`
""")


async def test_a_framework_may_call_it(index_of):
    index = index_of({"a.py": "from web import app\n@app.get('/')\ndef home(): ...\n"})
    assert await explore(index, "home", "uses") == snapshot("""\
## Callers
A framework may call it, since it is marked with `app.get`. See `a.py:2`: `@app.get('/')`

Nothing in this workspace refers to `home` by name.
""")


async def test_a_file_that_only_an_unparsed_file_imports(index_of):
    tree = {
        "cart.ts": "export const a = 1;\n",
        "Shop.coffee": "\nimport { a } from './cart'\n",
    }
    tree["all.ts"] = "export * from './cart';\n"
    assert await explore(index_of(tree), "cart.ts", "uses") == snapshot("""\
## Uses
**Imported**

- `all.ts:1`: `export * from './cart';`

**Possible (what the name means there is unknown)**

- `Shop.coffee:2`: `import { a } from './cart'` (in a file that is not parsed)
""")


async def test_a_declaration_in_a_file_that_is_too_large_to_parse(index_of):
    index = index_of({"big.py": "def huge_one(): ...\n" + "x = 1\n" * 200_000})
    with pytest.raises(OutriderError) as error:
        await find(index, "huge_one")
    assert str(error.value) == snapshot("""\
No symbol named huge_one was found in this workspace. It may be in a file that is named below, or belong to a dependency.
It is written on 1 line: see big.py:1.
Not parsed, so only matched as text: big.py (larger than 1 MB).\
""")


async def test_a_grep_that_finds_nothing_says_what_it_did_not_search(index_of):
    index = index_of({"a.py": "", "gen/b.py": "total\n", ".gitignore": "gen/\n"})
    deps = SimpleNamespace(index=index, shown=Shown(), room=10_000)
    assert await grep(SimpleNamespace(deps=deps), "total") == snapshot(
        "No match in 2 files. Cite as `grep /total/ in **: 0 lines`. Not read: gen/ (ignored by gen/, line 1 of .gitignore)."
    )


async def test_a_path_that_is_not_read_is_refused_with_its_rule_or_cause(index_of):
    tree = {".gitignore": "gen/\n*.log\n", "gen/b.py": "", "a.log": "", "logo.png": b"\0"}
    index = index_of(tree | {"src/big.py": "x" * 2_000_001})
    deps = SimpleNamespace(index=index, shown=Shown(), reads=Shown(), room=10_000)
    context = SimpleNamespace(deps=deps)
    for path, why in {
        "gen/b.py": "ignored by `gen/` (.gitignore:1)",
        "./gen/": "ignored by `gen/` (.gitignore:1)",
        "a.log": "ignored by `*.log` (.gitignore:2)",
        "logo.png": "a binary file",
        "src/big.py": "larger than 2 MB",
    }.items():
        listing = [glob(context, path)] if "ignored" in why else []
        named = [find(index, path), find(index, f"{path}:1")]
        for attempt in [read(context, path), grep(context, "x", path), *named, *listing]:
            with pytest.raises(OutriderError) as error:
                await attempt
            assert str(error.value).endswith(f": {why}."), path
    with pytest.raises(OutriderError, match=r"src/big\.py: larger"):
        await find(index, "big.py")


async def test_a_question_about_a_path_that_is_not_read_names_the_rule(index_of):
    tree = {".gitignore": "gen/\n", "gen/api.py": "def retry(): ...\n", "src/big.py": "\0"}
    index = index_of(tree | {"api.py": "def retry(): ...  # as gen/api.py does\n"})
    for question in (
        "gen/api.py",
        "what does gen/api.py do?",
        "who imports `./gen/api.py`?",
        "who calls gen/api.py:1?",
        "how does gen/api.py retry a request?",
        "who calls retry in gen/?",
    ):
        assert "(ignored by `gen/`, line 1 of .gitignore)." in await ask(index, question, first=1)
        assert (await prime(index, question, Shown())).count("The answer leaves out gen/") == 1
    assert await ask(index, "what is in big.py?", first=1) == snapshot("""\
## Not read
The answer leaves out `src/big.py` (a binary file).
""")
    assert "Not read" not in await titles(index, "what does api.py do, and/or gen.py?")


COMPONENTS = """
    #- Card.vue
    <template />
    #- Card.groovy

    def toggleIt() { reactive({}) }
    #- Page.vue
    <template><Card
      wide /></template>
    <script>
    import Card from "./Card.vue";
    </script>
    #- Other.vue
    <template><Card wide /></template>
"""


async def test_a_component_is_used_by_its_import_and_its_tag(index_of):
    told = await ask(index_of(COMPONENTS), "who uses Card.vue?", first=1)
    assert "No import" not in told
    assert all(place in told for place in ("Page.vue:1", "Page.vue:4", "Other.vue:1"))


async def test_a_name_in_a_language_with_no_parser_is_not_called_undeclared(index_of):
    assert await ask(index_of(COMPONENTS), "who calls toggleIt?") == snapshot("""\
## Where it is written
No declaration of `toggleIt` was found in the files that are parsed. Its text is on 1 line.

- `Card.groovy:2`: `def toggleIt() { reactive({}) }`

Not parsed, so only matched as text: `Card.groovy` (no parser for its language).
""")


async def test_a_cursor_in_a_language_with_no_parser_does_not_give_the_whole_file(index_of, root):
    with pytest.raises(UnknownSymbol, match="is not declared in the files that are parsed"):
        await find(index_of(COMPONENTS), Cursor(root / "Card.groovy", 2, 20))


async def test_a_call_that_is_not_resolved_is_not_said_to_lead_outside(index_of):
    stores = "".join(f"class Store{n}:\n    def keep(self): ...\n" for n in range(9))
    index = index_of({"a.py": f"{stores}def go(store):\n    store.keep()\n    print()\n"})
    assert await explore(index, "go", "callees") == snapshot("""\
## Callees
Outside the workspace: `print`.

Not resolved, so they may be in this workspace or outside it: `keep`.
""")


async def test_an_attachment_that_cannot_be_read_is_named(index, root):
    files = root / "shop/gone.py", root.parent / "other/far.py", root / "shop/store.py"
    attached = [Attachment(file, None) for file in files]
    assert await ask(index, "who calls encode?", *attached, first=1) == snapshot("""\
## Not read
The answer leaves out `shop/gone.py` (no such file in the workspace); `far.py` (it is outside the workspace).
""")


async def test_an_import_of_a_listed_package_is_no_possible_use_of_its_namesake(index_of):
    tree = {"lib/react.ts": "export const a = 1\n", "app/b.ts": "import { b } from 'react'\n"}
    assert "`app/b.ts:1`" in await ask(index_of(tree), "who imports lib/react.ts?")
    listed = tree | {"package.json": '{"dependencies": {"react": "19"}}'}
    assert "`app/b.ts:1`" not in await ask(index_of(listed), "who imports lib/react.ts?")


HIDDEN = """
    #- .gitignore
    gen/
    #- gen/glue.py
    from web import Order, finish, send_mail
    def glue(): send_mail.delay(Order()), finish()
    #- web.py
    from celery import shared_task
    from flask import Flask
    from sqlalchemy.orm import DeclarativeBase
    from gen.glue import glue
    app = Flask(__name__)
    class Order(DeclarativeBase):
        __tablename__ = "orders"
    @shared_task
    def send_mail(): ...
    def start(): glue()
    def finish(): ...
    #- page.html
    <button>Save</button>
"""


@pytest.mark.parametrize(
    "question",
    [
        "who writes the orders table?",
        "who enqueues send_mail?",
        "which routes write the orders table?",
        "what runs on a schedule?",
        "which routes are there?",
        "how does start reach finish?",
        "what does web.py import?",
        "what does the 'Save' button call?",
        "what does the 'Zebra' button call?",
        "who calls finish?",
        "what breaks if finish changes?",
        "which tests cover finish?",
        "who extends Order?",
        "where is ZEBRA_KEY read?",
        "how do zebras work?",
    ],
)
async def test_every_answer_of_none_names_what_was_not_read(index_of, question):
    assert "Not read: `gen/` (ignored by" in await ask(index_of(HIDDEN), question)


async def test_every_tool_that_finds_none_names_what_was_not_read(index_of):
    index = index_of(HIDDEN)
    context = SimpleNamespace(deps=SimpleNamespace(index=index, shown=Shown(), room=10_000))
    with pytest.raises(UnknownSymbol) as unknown:
        await index.query(lambda at: explored(at, "POST /zebra"))
    _, notes = await index.query(lambda at: listed("route", "/zebra", at))
    for told in [
        await tool(index, "wiring", "POST /zebra"),
        await tool(index, "search", "zebra"),
        await grep(context, "zebra", "*.py"),
        await glob(context, "glue.py"),
        await glob(context, "*.proto"),
        str(unknown.value),
        plain(notes[0]),
    ]:
        assert "Not read: gen/ (ignored by" in told


async def test_a_search_of_some_paths_names_only_what_it_could_have_matched(index_of):
    tree = {".gitignore": "gen/\n*.log\n", "a/gen/x.py": "", "a/y.py": "", "a/z.log": "", "b/y.py": ""}  # fmt: skip
    deps = SimpleNamespace(index=index_of(tree), shown=Shown(), room=10_000)
    for scope, unread in {
        "a": ["a/gen/", "a/z.log"],
        "a/**/*.py": ["a/gen/"],
        "*.{py,log}": ["a/gen/", "a/z.log"],
        "b": [],
        "a/y.py": [],
    }.items():
        told = (await grep(SimpleNamespace(deps=deps), "zebra", scope)).partition("Not read")[2]
        assert [at for at in ("a/gen/", "a/z.log") if at in told] == unread, scope


@pytest.mark.parametrize(
    ("path", "source", "unfound"),
    [
        ("a.py", "import re, web.forms\nfrom b import (\n  x,\n)\nfrom .gone import y", "`web.forms`, `.gone`"),
        ("a.ts", "import {x} from './b'\nimport y from '@/gone'\nimport * as z from 'zod'", "`@/gone`, `zod`"),
    ],
)  # fmt: skip
async def test_imports_that_lead_nowhere_are_named(index_of, path, source, unfound):
    index = index_of({path: source, "b.py": "x = 1", "b.ts": "export const x = 1"})
    told = await explore(index, path, "callees")
    assert told.endswith(f"Outside the workspace, or not resolved: {unfound}.\n")


SHOP = """
    #- web.py
    from flask import Flask
    from sqlalchemy.orm import DeclarativeBase
    from celery import shared_task
    app = Flask(__name__)
    class Task(DeclarativeBase):
        __tablename__ = "tasks"
    class OrderPaid: ...
    @app.get("/login")
    def login(it): it.due_date = Task()
    @app.get("/api/carts")
    def carts(): ...
    @shared_task
    def send_mail(): ...
    #- fixtures/task_labels.yml
    - id: 1
"""


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("what does POST /login do?", "## Not found\nNo route was found for `POST /login`."),
        ("GET /orders/5", "## Not found\nNo route was found for `GET /orders/5`."),
        ("who listens to OrderPaid?", "## Not found\nNo event was found for `OrderPaid`."),
        ("who writes the table task_labels?", "## Not found\nNo table was found for `task_labels`."),
        ("who calls get_total in OrderPaid?", "## Not found\nNo declaration was found for `get_total`."),
        ("who imports lib/gone.py?", "## Not found\nNo file was found for `lib/gone.py`."),
        ("what does GET /carts do?", "## A guess\nNo route was found for exactly that URL."),
        ("what does GET /login do?", "## Route GET /login"),
        ("who writes the table tasks?", "## Table tasks"),
        ("what breaks if the job send_mail changes?", "## Impact"),
    ],
)  # fmt: skip
async def test_what_is_named_and_not_found_is_said_first(index_of, question, opening):
    index = index_of(SHOP)
    told = await ask(index, question)
    assert told.startswith(opening), told
    assert "No import of it" not in told
    assert (await prime(index, question, Shown())).startswith("## Not found") == ("Not" in opening)


async def test_a_wire_that_was_found_is_not_also_said_to_be_missing(index_of):
    tree = {".env.sample": "PAGE_SIZE=\n", "a.py": "import os\nos.environ['PAGE_SIZE']\n"}
    told = await titles(index_of(tree), "there is a PAGE_SIZE in .env.sample, what does it affect")
    assert told[0] == "Setting PAGE_SIZE"
    assert "Not found" not in told


async def test_a_member_that_no_class_declares_is_sought_by_its_own_name(index_of):
    told = await ask(index_of(SHOP), "who sets Task.due_date?")
    assert "Its last part, which may mean a namesake, is on 1 line." in told
    assert "`web.py:9`" in told
