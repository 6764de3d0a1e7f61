"""Wires in answers: from a question, a tool's call or a cursor to what is shown."""

import pytest
from inline_snapshot import snapshot

from outrider.answers import wire_names
from outrider.answers.dispatch import explored
from outrider.answers.intent import About, Explore, Follow, Inventory, Press
from outrider.base.requests import Cursor
from tests.answers.checks import ask, explore, intent, tool

SHOP = """
    #- shop/web.py
    import os
    from flask import Flask, redirect, url_for
    from shop.orders import place
    app = Flask(__name__)
    @app.post("/orders/<id>")
    def order(id):
        return place(id, os.environ["SHOP_CURRENCY"])
    @app.get("/again")
    def again():
        return redirect(url_for("order", id=1))
    #- shop/orders.py
    def place(id, currency, db=None):
        db.execute("INSERT INTO orders VALUES (?)", id)
    #- schema.sql
    CREATE TABLE orders (id int);
    #- shop/templates/cart.html
    <form method="post" action="/orders/{{ id }}">
      <button>Buy now</button>
    </form>
    #- tests/test_web.py
    from shop.web import app
    def test_order():
        app.test_client().post("/orders/1")
"""


@pytest.fixture
def index(index_of):
    return index_of(SHOP)


async def test_a_route_is_told_from_its_declaration_to_its_tables(index):
    assert await ask(index, "what happens when POST /orders/7 is hit?") == snapshot("""\
## Route POST /orders/{id}
- Declared at `shop/web.py:5`: `@app.post("/orders/<id>")`
- Handled at `shop/web.py:6`: `def order(id):`

## Handler
**`order`** `shop/web.py:6`

```py
5  @app.post("/orders/<id>")
6  def order(id):
7      return place(id, os.environ["SHOP_CURRENCY"])
```

## What it goes on to do
**It calls**

- `place` `shop/orders.py:1`: `def place(id, currency, db=None):`

**On the way**

- Writes the table `orders` at `shop/orders.py:2`: `db.execute("INSERT INTO orders VALUES (?)", id)` (through `place`)

**`place`** `shop/orders.py:1`

```py
1  def place(id, currency, db=None):
2      db.execute("INSERT INTO orders VALUES (?)", id)
```

## Senders
- `shop/templates/cart.html:1`: `<form method="post" action="/orders/{{ id }}">` (form)
- `test_order` `tests/test_web.py:3`: `app.test_client().post("/orders/1")`
""")


async def test_what_a_question_names_is_looked_up_whatever_its_wording(index):
    for question, name, role in [
        ("who calls http://localhost:5000/orders/7?x=1", "POST /orders/{id}", "sends"),
        ("explain `/orders/:id`.", "POST /orders/{id}", None),
        ("what needs SHOP_CURRENCY?", "SHOP_CURRENCY", None),
        ("where is the order table modified?", "orders", "writes"),
        ("where are orders saved?", "orders", "writes"),
        ("what mutates the orders table?", "orders", "writes"),
    ]:
        asked = await intent(index, question)
        assert isinstance(asked, Follow), question
        assert ([wire.name for wire in asked.wires], asked.role) == ([name], role), question
    for question, kind in [
        ("what env vars are read?", Inventory),
        ("who calls place?", Explore),
        ("what does shop/orders.py do?", Explore),
        ("how are orders priced?", About),
        ("where does the Buy now button go?", Press),
        ("what happens on GET /nowhere?", About),
    ]:
        assert isinstance(await intent(index, question), kind), question


async def test_a_path_runs_from_a_button_to_a_table(index):
    assert await tool(index, "path", "Buy now -> orders table") == snapshot("""\
shop/templates/cart.html:2 [Shown] <button>Buy now</button>
It sends POST /orders/{id}:
1. shop/templates/cart.html:1 [Sent] <form method="post" action="/orders/{{ id }}">
2. shop/web.py:5 [Declared] @app.post("/orders/<id>")
3. shop/web.py:6 [Handled] def order(id):
From order at shop/web.py:6 def order(id):
1. shop/web.py:7 [order calls place] return place(id, os.environ["SHOP_CURRENCY"])
shop/orders.py:2 [place writes orders] db.execute("INSERT INTO orders VALUES (?)", id)
There may be others.\
""")


async def test_a_redirect_names_a_route_but_does_not_call_it(index_of):
    index = index_of(SHOP.replace("@app.post", "@app.get"))
    callers, _, senders = (await explore(index, "place", "impact")).partition("What sends")
    assert "`again`" in senders and "`again`" not in callers


async def test_a_setting_never_shows_a_secrets_value(index_of):
    secrets = """
    #- .env
    SHOP_CURRENCY=hunter2
    #- k8s/app.yaml
    stringData:
      SHOP_CURRENCY: hunter2
    kind: Secret
    ---
    kind: ConfigMap
    data:
      SHOP_CURRENCY: EUR
    """
    told = await ask(index_of(SHOP.rstrip() + secrets), "where is SHOP_CURRENCY used?")
    assert "SHOP_CURRENCY: EUR" in told and "hunter2" not in told


@pytest.mark.parametrize("start", ['the "Buy now" button', "POST /orders/1"])
async def test_a_question_asks_for_the_path_to_a_table(index, start):
    told = await ask(index, f"how does {start} reach the orders table?")
    assert "## Call path" in told and "`place` writes `orders`" in told


async def test_a_frameworks_name_does_not_narrow_a_list(index):
    assert isinstance(await intent(index, "which Flask routes are there?"), Inventory)


async def test_a_symbol_is_reached_over_wires(index):
    assert await explore(index, "place", "impact", "tests") == snapshot("""\
## Impact
A change reaches 1 place directly and 1 more through them, in 2 files outside the tests.

1. `order` `shop/web.py:7`: `return place(id, os.environ["SHOP_CURRENCY"])` (← `shop/templates/cart.html`)

**Routes, jobs and events that reach it**

- `POST /orders/{id}` at `shop/web.py:5`: `@app.post("/orders/<id>")` (through `order`)

**What sends the nearest of those**

- `shop/templates/cart.html:1`: `<form method="post" action="/orders/{{ id }}">` (`POST /orders/{id}`; form)
- `test_order` `tests/test_web.py:3`: `app.test_client().post("/orders/1")` (`POST /orders/{id}`)

## Tests
Reached from 1 place in 1 test file: 1 through other code.

- `test_order` `tests/test_web.py:3`: `app.test_client().post("/orders/1")` (through `order`)
""")


async def test_a_model_lists_wires_and_learns_when_none_matches(index):
    assert await tool(index, "wiring", "routes") == snapshot("""\
2 routes.
shop/web.py:5 [POST /orders/{id}] @app.post("/orders/<id>")
shop/web.py:8 [GET /again] @app.get("/again")\
""")
    assert "or label matches /nowhere." in await tool(index, "wiring", "/nowhere")


async def test_explore_takes_the_string_under_the_cursor(index):
    async def on(path, line, column):
        cursor = Cursor(
            file=next(iter(index.workspace.folders.values())) / path, line=line, column=column
        )
        found, _ = await index.query(lambda snapshot: explored(snapshot, cursor))
        return found.wires[0].name if isinstance(found, Follow) else found.symbol.name

    assert await on("shop/templates/cart.html", 1, 31) == "POST /orders/{id}"
    assert await on("shop/web.py", 5, 14) == "POST /orders/{id}"
    assert await on("shop/web.py", 7, 36) == "SHOP_CURRENCY"
    assert await on("shop/web.py", 7, 12) == "place"


async def test_the_place_that_may_hide_routes_is_quoted(index_of):
    index = index_of({"app.py": "import tornado.web\n"})
    assert await ask(index, "which endpoints are there?") == snapshot("""\
## Routes
0 routes.

No framework was found whose routes are known, so some may be missing.

Routes may be missing. No rule knows the framework that is imported at `app.py:1`: `import tornado.web`.
""")


async def test_a_label_may_stand_anywhere_with_capitals(index_of):
    index = index_of(SHOP.replace("Buy now", "[ Buy All ]"))
    asked = await intent(index, "Buy All on the cart screen: which API does that hit?")
    assert [at.wire.name for at in asked.controls[0].requests] == ["POST /orders/{id}"]


async def test_a_verb_in_the_third_person_is_no_plural(index):
    assert (await intent(index, "what inserts rows into orders?")).wires[0].name == "orders"


async def test_a_verb_is_not_taken_for_the_name_of_a_table(index_of):
    index = index_of({"schema.sql": "CREATE TABLE deletions (id int);\n"})
    asked = await intent(index, "what inserts or deletes rows in the watches table?")
    assert not isinstance(asked, Follow)


async def test_a_list_of_wires_gives_way_to_a_search_if_it_explains_little(index):
    question = "our routes show dots in place of the real mail password, is that intended?"
    assert await intent(index, question) == About(question)


async def test_where_a_new_route_goes_is_also_searched_for(index):
    asked = await intent(index, question := "where do new endpoints go?")
    assert (asked.which, asked.then) == ("registrations", About(question))


async def test_a_handlers_unresolved_calls_are_named(index_of):
    web = (
        "from flask import Flask\napp = Flask(__name__)\n@app.get('/a')\ndef a(x):\n    x.scan()\n"
    )
    told = await ask(index_of({"web.py": web}), "what does GET /a do?")
    assert "may be in this workspace or outside it: `scan`" in told


async def test_a_verb_may_give_the_method_and_a_url_is_no_end_of_a_path(index):
    asked = await intent(index, "what happens when shop.orders posts to /orders/7?")
    assert [wire.name for wire in asked.wires] == ["POST /orders/{id}"]


async def test_the_callers_of_a_tables_writers_and_the_code_of_a_settings_readers(index):
    assert "**`place` is called by**\n\n- `order`" in await ask(
        index, "who writes the orders table?"
    )
    assert "6  def order(id):" in await ask(index, "what does SHOP_CURRENCY do?")


async def test_the_hop_that_a_question_names_is_shown(index_of):
    steps = "check", "price", "stock", "notify", "audit"
    index = index_of(
        {
            "web.py": "from flask import Flask\nimport steps\napp = Flask(__name__)\n"
            "@app.post('/buy')\ndef buy():\n" + "".join(f"    steps.{at}()\n" for at in steps),
            "steps.py": "".join(f"def {at}():\n    return '{at} done'\n" for at in steps),
        }
    )
    assert "audit done" not in await ask(index, "what does POST /buy do?")
    assert "audit done" in await ask(index, "trace POST /buy down as far as the audit")


async def test_a_registration_that_takes_several_lines_is_quoted_whole(index_of):
    urls = "from django.urls import path\ndef bin(r): ...\nurlpatterns = [\n"
    index = index_of({"urls.py": urls + "    path(\n        'trash/',\n        bin,\n    ),\n]\n"})
    assert "`path('trash/', bin),`" in await ask(index, "what does /trash/ do?")


MODELS = """
    #- app/models.py
    from django.db import models
    class Stamped(models.Model):
        created = models.DateField()
        class Meta:
            abstract = True
    class Order(Stamped):
        MAX_ITEMS = 5
        total = models.IntegerField()
        def pay(self): ...
"""
RAILS = """
    #- Gemfile
    gem "rails"
    #- app/models/order.rb
    class Order < ApplicationRecord
      attr_accessor :pay
    end
    #- db/schema.rb
    ActiveRecord::Schema[7.1].define(version: 1) do
      create_table "orders" do |t|
        t.integer "total"
        t.date "created"
      end
      create_table "pay" do |t|
      end
    end
"""
SQL = """
    #- db/1.sql
    CREATE TABLE orders (
      total int,
      created date
    );
    CREATE TABLE pay (id int);
"""


@pytest.mark.parametrize("tree", [MODELS, RAILS, SQL], ids=["model", "schema", "sql"])
async def test_a_question_about_a_table_gets_its_columns(index_of, tree):
    index = index_of(tree)
    text = await ask(index, "what columns does the orders table have?", first=1)
    assert text.startswith("## Columns of")
    assert [at in text for at in ("total", "created", "pay", "MAX")] == [True, True, False, False]
    assert "Columns of" not in await ask(index, "where is the orders table written?")


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("ui/order/Page.tsx", 'const Page = () => <Table id="t" />'),
        ("ui/Orders.vue", '<template><v-data-table :items="all" /></template>'),
        ("ui/parts.tsx", "export function OrderList() { return <ul /> }"),
    ],
)
async def test_the_screens_table_is_named_beside_the_databases(index_of, path, source):
    others = {
        "schema.sql": "CREATE TABLE orders (id int);\n",
        "ui/order/Sort.tsx": "const Sort = () => <Sortable><TableCell /></Sortable>\n",
    }
    text = await ask(index_of(others | {path: source}), "where is the orders table?")
    assert f"`{path}:1`" in text.partition("## If a table on the screen was meant")[2]
    assert "Sort" not in text


async def test_a_label_that_is_spelled_like_a_table_does_not_read_it(index_of):
    index = index_of("""
        #- schema.sql
        CREATE TABLE orders (id int);
        #- menu.tsx
        const Menu = () => <Item label="orders" title={t("orders")} on={tab === "orders"} />
        #- load.js
        const load = () => store.from("orders")
    """)
    text = await ask(index, "who reads the orders table?")
    assert "load.js" in text
    assert "menu.tsx" not in text


async def test_a_dialog_is_followed_from_what_sends_and_not_from_what_waits(index_of):
    tree = """
    #- web/Close.tsx
    import { useMutation } from "@tanstack/react-query"
    export function Close() {
      const closing = useMutation({
        mutationFn: () => fetch("/orders/1", { method: "POST" }),
      })
      const submit = () => closing.mutate()
      return (
        <Dialog>
          <Button>
            Close order
          </Button>
          <form onSubmit={submit}>
            <Button disabled={closing.isPending}>Cancel</Button>
          </form>
        </Dialog>
      )
    }
    """
    told = await ask(index_of(SHOP + tree), "what does the Close order button call?", first=1)
    assert told == snapshot("""\
## “Close order”
- Shown at `web/Close.tsx:9`: `<Button>`
- Labelled at `web/Close.tsx:10`: `Close order`

**It may send `POST /orders/{id}`**

1. `Close` `web/Close.tsx:12`: `<form onSubmit={submit}>`
2. `Close.submit` `web/Close.tsx:6`: `const submit = () => closing.mutate()`
3. Sent at `web/Close.tsx:4`: `mutationFn: () => fetch("/orders/1", { method: "POST" }),`
4. Declared at `shop/web.py:5`: `@app.post("/orders/<id>")`
5. Handled at `shop/web.py:6`: `def order(id):`
""")


async def test_other_controls_with_a_label_say_what_each_sends(index_of):
    tree = """
    #- shop/templates/more.html
    <form method="post" action="/orders/1"><button>Buy now</button></form>
    #- shop/templates/help.html
    <p>Press "Buy now" to order.</p>
    """
    told = await ask(index_of(SHOP + tree), "what does the Buy now button call?", first=2)
    assert told == snapshot("""\
## “Buy now”
- Shown at `shop/templates/cart.html:2`: `<button>Buy now</button>`

**It sends `POST /orders/{id}`**

1. Sent at `shop/templates/cart.html:1`: `<form method="post" action="/orders/{{ id }}">`
2. Declared at `shop/web.py:5`: `@app.post("/orders/<id>")`
3. Handled at `shop/web.py:6`: `def order(id):`

## Others with that label
- `shop/templates/more.html:1`: `<form method="post" action="/orders/1"><button>Buy now</button></form>` (sends `POST /orders/{id}`)
- `shop/templates/help.html:1`: `<p>Press "Buy now" to order.</p>` (no request was found)

GraphQL, tRPC, XAML's commands, a form that a script submits and unknown clients are not followed.
""")


async def test_a_tested_route_counts_past_the_limit_of_the_search(index_of):
    routes = {
        f"app/r{n:02}.py": "from app.base import app, check\n"
        f"@app.get('/r{n:02}')\ndef view():\n    return check()\n"
        for n in range(40)
    }
    base = "from flask import Flask\napp = Flask(__name__)\ndef check(): ...\n"
    test = "from app.base import app\ndef test_last():\n    app.test_client().get('/r39')\n"
    index = index_of({**routes, "app/base.py": base, "tests/test_last.py": test})
    assert "`test_last`" in await explore(index, "check", "tests")
    impact = await explore(index, "check", "impact")
    assert "34 more: `app/r05.py`, `app/r06.py`" in impact
    assert "34 more: `GET /r05`, `GET /r06`" in impact


async def test_the_last_words_of_a_long_name_are_no_spelling_of_it(index_of):
    code = (
        "import os\ndb_url = os.environ['SHOP_DB_URL']\nprint(db_url)\n"
        "time_out = os.environ['SHOP_MAIL_RETRY_TIME_OUT']\nprint(time_out)\n"
    )
    index = index_of({"conf.py": code, "page.html": "{{ db_url }}\n{{ time_out }}\n"})
    assert "Possibly the same, as `db_url`" in await ask(index, "who reads SHOP_DB_URL?")
    assert "Possibly the same" not in await ask(index, "who reads SHOP_MAIL_RETRY_TIME_OUT?")


async def test_an_unknown_name_costs_no_search_for_senders(index):
    assert await index.query(lambda at: wire_names.called(at, "zebraQuux")) == []
    assert not await index.query(lambda at: ("wiring", "senders") in at.store.searches)
    [route] = await index.query(lambda at: wire_names.called(at, "order"))
    assert route.having("sends")


async def test_a_router_in_the_browser_does_not_make_the_servers_routes_known(index_of):
    screens = """
    #- package.json
    {"dependencies": {"react-router-dom": "6"}}
    #- App.tsx
    import { createBrowserRouter } from "react-router-dom"
    function Home() {}
    createBrowserRouter([{ path: "/home", element: <Home /> }])
    """
    told = await ask(index_of(screens), "which endpoints are there?")
    assert "SCREEN /home" in told
    assert "No framework was found whose routes are known" in told
