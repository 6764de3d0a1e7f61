import re

from inline_snapshot import snapshot
from msgspec.structs import replace

from outrider.answers import project
from outrider.answers.dispatch import answer
from outrider.answers.intent import Explore
from outrider.base.requests import Attachment
from outrider.citations.check import check
from outrider.citations.shown import Shown
from outrider.reports.briefing import PRIMING_CHARACTERS, prime, reply


async def test_a_prompt_that_names_a_symbol(index):
    assert await prime(index, "Who calls DiskStore.save?", shown := Shown()) == snapshot('''\
## Source
DiskStore.save `shop/store.py:11-13`
11  def save(self, order):
12      """Write an order out."""
13      return open(encode(order))

## Callers
Calls of DiskStore.save (shop/store.py:11): 3 confirmed, 1 possible, 1 of that name excluded.
Confirmed:
shop/orders.py:5 [in place] DiskStore().save(order)
shop/orders.py:10 [in copy] store.save(order) (through Store.save)
tests/test_store.py:5 [in test_save] DiskStore().save(1)
Possible (what the name means there is unknown):
shop/orders.py:11 [in copy] other.save(order)
The name is on 8 lines, declarations included: 5 confirmed, 1 possible, 0 mentions, 2 excluded.\
''')
    assert shown.text_of("shop/store.py", 11, 13)


async def test_nothing_known(index):
    assert await prime(index, "zebra", shown := Shown()) == ""
    assert not shown


async def test_a_question_that_names_nothing_is_not_searched_for(index_of):
    index = index_of({"a.py": "def on_change(): ...\ndef did_change(): ...\n"})
    assert await prime(index, "What should I change?", Shown()) == ""
    assert "could not be compared" in await prime(index, "What did I change?", Shown())


async def test_it_keeps_to_its_room_and_records_only_what_it_gives(index_of):
    index = index_of({"wide.py": "def wide():\n" + f"    print('{'w' * 380}')\n" * 20})
    text = await prime(index, "wide", shown := Shown())
    assert "def wide" in text
    assert len(text) <= PRIMING_CHARACTERS
    recorded = [line for line in range(2, 22) if shown.text_of("wide.py", line, line)]
    assert len(recorded) == text.count("print(")


async def test_each_part_of_a_question_gets_its_own_match(index_of):
    noise = {f"tax{n}.py": f"def sales_tax_rate_{n}(region):\n    return {n}\n" for n in range(12)}
    index = index_of(noise | {"mail.py": "def send_receipt(to):\n    return smtp(to)\n"})
    question = "What sets the sales tax rate of a region, and how do we send a receipt?"
    assert "return smtp(to)" in await prime(index, question, Shown())


async def test_each_stretch_of_a_long_function_can_be_cited_as_it_is_labelled(index_of):
    steps = [f"    {'refund' if n in (9, 90) else 'step'}({n})\n\n" for n in range(99)]
    index = index_of({"long.py": "def settle():\n" + "".join(steps)})
    text = await prime(index, "When does settle refund?", shown := Shown())
    citations = check(" ".join(re.findall("`.+?`", text)), shown, index.workspace).citations
    assert len(citations) > 1
    assert all(citation.verified for citation in citations)


async def test_an_attachment_is_what_the_model_is_told_of(index, root):
    picked = Attachment(root / "shop/store.py", (17, 17), "Cache.save", "symbol")
    told = await prime(index, "Who calls @save?", Shown(), [picked])
    assert "Calls of Cache.save" in told
    assert "DiskStore" not in told
    told = await prime(index, "What does this file do?", Shown(), [Attachment(picked.file, None)])
    assert "class DiskStore(Store):" in told


async def test_many_callers_are_all_counted_by_folder(index_of):
    caller = "from lib import allowed\ndef get():\n    allowed()\n"
    files = {f"api/{part}/r{n}.py": caller for part in ("shop", "team") for n in range(9)}
    index = index_of(files | {"lib.py": "def allowed(): ...\n"})
    text = await prime(index, "Who calls allowed?", Shown())
    assert all(path.rpartition("/")[2] in text for path in files)
    assert text.count("[in get]") + sum(map(int, re.findall(r"(\d+) more .*?in api/", text))) == 18


async def test_a_named_folder_picks_among_twins_and_matches(index_of):
    source = "def send_mail(to):\n    return {}(to)\n"
    index = index_of({"api/a.py": source.format("smtp"), "jobs/a.py": source.format("queue")})
    text = await prime(index, "Who calls send_mail in the jobs folder?", Shown())
    assert "queue(to)" in text
    assert "smtp" not in text
    assert "this is not about\napi/a.py:1" in text
    assert "smtp" not in await prime(index, "How is mail sent to someone in jobs/?", Shown())


async def test_a_table_may_be_the_screens_or_the_databases(index_of):
    index = index_of(
        {
            "schema.sql": "CREATE TABLE orders (id int);\n",
            "ui/OrdersTable.tsx": "export function OrdersTable() { return <table /> }\n",
        }
    )
    for question in ("Where is the orders table?", "How do I sort the orders table by date?"):
        text = await prime(index, question, Shown())
        assert "CREATE TABLE orders" in text
        assert "function OrdersTable" in text


async def test_a_thin_handler_comes_with_its_next_hop_and_no_search(index_of):
    web = """\
from flask import Flask
from books import place
app = Flask(__name__)
@app.post("/orders")
def create():
    return place(1)
def post_orders_happens(): ...
"""
    index = index_of({"web.py": web, "books.py": "def place(n):\n    return n * 42\n"})
    text = await prime(index, "What happens on POST /orders?", Shown())
    assert "return n * 42" in text
    assert "post_orders_happens" not in text


async def test_a_guessed_route_ends_where_it_leaves_the_subject(index_of):
    source = """\
def archive_invoice(invoice):
    return guard(invoice)
def guard(thing):
    return whoami(thing)
def whoami(thing):
    return 42
"""
    text = await prime(index_of({"a.py": source}), "How is an invoice archived?", Shown())
    assert "def archive_invoice" in text
    assert "return 42" not in text


async def test_a_weak_match_follows_a_warning(index_of):
    index = index_of(
        {
            "a.py": "def add(a, b):\n    operator = '+'\n    return a + b\n",
            "b.py": "def pod(): ...\n",
        }
    )
    text = await prime(index, "How does the operator reconcile pods?", Shown())
    assert text.startswith("## Search\nA search finds nothing for reconcile. What follows may be")


async def test_a_reply_of_several_sections_keeps_to_its_room_and_names_the_rest(index):
    sections = await answer(index, Explore("DiskStore.save", ("source", "uses", "impact", "tests")))
    text = reply(sections, shown := Shown(), room=300)
    assert len(text) <= 300
    assert text.endswith("[No room for: Callers, Impact, Tests.]")
    assert shown.paths == ["shop/store.py"]


async def test_what_the_project_is(index_of):
    files = {
        "api/requirements.txt": "Django>=5\n# flask\ncelery-stubs\n",
        "web/package.json": '{"description": "next to react", "dependencies": {"vue": "3"}}',
        "api/views.py": "",
        "api/urls.py": "",
        "web/main.ts": "",
        "web/App.vue": "",
        "tests/a_test.go": "",
    }
    assert await index_of(files).query(project.summary) == snapshot("""\
Languages: python, vue, typescript.
Frameworks: vue, django.
Main folders: api/, web/.\
""")


FLASK = "from flask import Flask\napp = Flask(__name__)\n"


async def test_a_folder_is_not_the_parameter_of_a_route(index_of):
    routes = FLASK + "@app.get('/notes/<id>')\ndef show(id): ...\n"
    index = index_of({"app.py": routes, "notes/services/a.py": "def add_note():\n    return 7\n"})
    text = await prime(index, "What does add_note in notes/services do?", Shown())
    assert "return 7" in text
    assert "Route" not in text
    assert "Route GET /notes/{id}" in await prime(index, "What does notes/12 do?", Shown())


async def test_a_named_function_comes_whole_with_its_helper_and_no_search(index_of):
    body = "".join(f"    step({n})\n" for n in range(45))
    code = f"def index():\n    allowed()\n{body}def allowed():\n    return 7\n"
    index = index_of({"views/tags.py": code, "views/notes.py": "def index():\n    return 8\n"})
    for question in ("What does index in views/tags do?", "How does index in tags.py work?"):
        text = await prime(index, question, Shown())
        assert (text.count("step("), "return 7" in text, "return 8" in text) == (45, True, False)


async def test_both_halves_of_a_question_about_one_name(index):
    for question in (
        "What does DiskStore.save do and who uses it?",
        "Who calls DiskStore.save, and what does it do?",
    ):
        text = await prime(index, question, Shown())
        assert "return open(encode(order))" in text
        assert "shop/orders.py:5 [in place]" in text


async def test_every_folder_of_callers_is_quoted_and_equal_lines_can_be_cited(index_of):
    call = "from auth import can_view\ndef get():\n    can_view({})\n"
    files = {f"api/r{n:02}.py": call.format(n // 19) for n in range(20)}
    index = index_of(files | {"auth.py": "def can_view(x): ...\n", "jobs/a.py": call.format(5)})
    text = await prime(index, "Who calls can_view?", shown := Shown())
    assert "jobs/a.py:3 [in get] can_view(5)" in text
    assert "17 more with that same line, in api/: r02.py:3, " in text
    assert "1 more in api/: r19.py:3" in text
    assert shown.text_of("api/r18.py", 3, 3)
    assert not shown.text_of("api/r19.py", 3, 3)


async def test_words_that_match_nothing_bring_no_weak_matches(index_of):
    index = index_of({"a.py": "def consume(): ...\n"})
    text = await prime(index, "How are Kafka consumers rebalanced?", Shown())
    assert "A search finds nothing for kafka." in text
    assert "a.py" not in text


async def test_impact_gives_the_handlers_of_what_a_function_sends(index_of):
    signal = "from django.dispatch import Signal, receiver\npaid = Signal()\n"
    code = "def set_paid():\n    paid.send(None)\n@receiver(paid)\ndef ship(sender): ...\n"
    text = await prime(
        index_of({"a.py": signal + code}), "What breaks if I change set_paid?", Shown()
    )
    assert re.search(r"What it sends is handled by:\na.py:\d \[Handles paid\]", text)


async def test_two_excerpts_of_one_symbol_are_printed_as_one(index_of):
    index = index_of({"a.py": "def long():\n" + "".join(f"    step({n})\n" for n in range(9))})
    [source] = await answer(index, Explore("long", ("source",)))
    halves = [replace(source.blocks[0], lines=[*lines]) for lines in (range(1, 7), range(4, 11))]
    text = reply([replace(source, blocks=[half]) for half in halves], Shown())
    assert text.count("step(") == 9
    assert "It goes on" not in text


async def test_each_namesake_is_defined_before_any_uses_are_told(index_of):
    index = index_of(dict.fromkeys(("a.py", "b.py"), "class Cart: ...\nCart()\n"))
    titles = re.findall(r"## (\w+)", await prime(index, "What is `Cart`?", Shown()))
    assert titles == ["Definition", "Definition", "Uses", "Uses"]
