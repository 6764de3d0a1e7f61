import re

import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.citations.shown import Shown
from outrider.index.index import Index
from tests.answers.checks import tool
from tests.trees import git, write_tree


async def transcript(index, *calls):
    outputs = [f"> {call}\n{await tool(index, *call.split(' ', 1))}\n" for call in calls]
    return "\n".join(outputs)


async def test_each_operation(index):
    calls = ["search write", "outline shop/web.py", "definition shop/orders.py:5:save"]
    calls += ["references Store", "callers DiskStore.save", "callees copy"]
    assert await transcript(index, *calls, "implementations Store.save") == snapshot('''\
> search write
Best matches first:
shop/store.py:11 [method DiskStore.save, to 13] def save(self, order):

> outline shop/web.py
Declared in shop/web.py:
shop/web.py:4 [to 13] class Gateway:
shop/web.py:5 [to 7] def __init__(self):
shop/web.py:7 [to 7] self.chain = logged(step)
shop/web.py:9 [to 10] def receive(self, request):
shop/web.py:12 [to 13] def dispatch(self, request):
shop/web.py:16 [to 17] def logged(step):

> definition shop/orders.py:5:save
DiskStore.save `shop/store.py:11-13`
11  def save(self, order):
12      """Write an order out."""
13      return open(encode(order))

> references Store
Uses of Store (shop/store.py:1):
Named as a type or a value:
shop/orders.py:9 [in copy] def copy(order, store: Store, other):
Extended:
shop/store.py:10 [in DiskStore] class DiskStore(Store):
Imported:
shop/orders.py:1 from shop.store import Cache, DiskStore, Store
The name is on 4 lines, declarations included: 4 confirmed, 0 possible, 0 mentions, 0 excluded.

> callers DiskStore.save
Calls of DiskStore.save (shop/store.py:11): 3 confirmed, 1 possible, 1 of that name excluded.
Confirmed:
shop/orders.py:5 [in place] DiskStore().save(order)
shop/orders.py:10 [in copy] store.save(order) (through Store.save)
tests/test_store.py:5 [in test_save] DiskStore().save(1)
Possible (what the name means there is unknown):
shop/orders.py:11 [in copy] other.save(order)
The name is on 8 lines, declarations included: 5 confirmed, 1 possible, 0 mentions, 2 excluded.

> callees copy
shop/store.py:6 [method Store.save, to 7] def save(self, order):
Guesses, since the receiver's type is unknown:
shop/orders.py:11 other.save(order) (may be Store.save, DiskStore.save, Cache.save)

> implementations Store.save
shop/store.py:11 [method DiskStore.save, to 13] def save(self, order):
''')


async def test_no_match_says_what_was_searched(index):
    calls = ["search zebra", "callers zebra", "callees logged", "references copy"]
    calls += ["implementations Cache", "callers shop/web.py", "history place"]
    assert await transcript(index, *calls) == snapshot("""\
> search zebra
Nothing in this workspace has any of those words.

> callers zebra
No match. No symbol named zebra was found in this workspace. It may belong to a dependency, or to a language that is not parsed.

> callees logged
No call was found in its code.

> references copy
Calls of copy (shop/orders.py:9): 0 confirmed, 0 possible, 0 of that name excluded.
Nothing in this workspace refers to copy by name.
A framework, a library or reflection may still run it in a way that was not recognised.

> implementations Cache
Nothing in this workspace extends it.

> callers shop/web.py
Uses of web.py (shop/web.py:1):
No import of it was found. What it declares may be used without one.

> history place
No history: this folder is not in a git repository.
""")


async def test_output_is_bounded_and_only_it_counts_as_read(index_of):
    index = index_of({"a.py": "def run(): ...\n" + "run()\n" * 100})
    text = await tool(index, "callers", "run", shown := Shown())
    assert text.splitlines()[-1] == snapshot("[55 more, most in ./ (55). Go on with skip=45.]")
    assert shown.text_of("a.py", 2, 46)
    assert not shown.text_of("a.py", 47, 47)


async def test_a_page_shrinks_to_the_room_that_a_model_has(index_of):
    index = index_of({"a.py": "def run(): ...\n" + "run()\n" * 100})
    text = await tool(index, "callers", "run", shown := Shown(), room=400)
    rows = text.count(" run()")
    assert len(text) <= 400
    assert text.endswith(f"Go on with skip={rows}.]")
    assert shown.text_of("a.py", 2, rows + 1)
    assert not shown.text_of("a.py", rows + 2, rows + 2)


async def test_pages_hold_every_row_once_and_the_first_has_each_verdict(index_of):
    source = "class A:\n    def run(self): ...\ndef f(x):\n" + "    A().run()\n    x.run()\n" * 60
    index = index_of({"a.py": source, "a.html": "{{ a.run }}\n" * 20})
    pages = [await tool(index, "callers", "A.run", skip=skip) for skip in range(0, 180, 45)]
    places = re.findall(r"(?m)^a\.\w+:\d+", "\n".join(pages))
    assert len(places) == len(set(places)) == 140
    assert all(row in pages[0] for row in ("A().run()", "x.run()", "{{ a.run }}"))
    assert "skip=" not in pages[-1]


async def test_secret_and_outside_files_are_refused(index_of, root):
    index = index_of({".env": "TOKEN=hunter2\n", "a.py": ""})
    (root.parent / "outside.py").write_text("def hidden(): ...\n")
    for target in [".env:1", "./.env", "../outside.py", str(root.parent / "outside.py:hidden")]:
        with pytest.raises(OutriderError, match=r"secrets|outside the workspace"):
            await tool(index, "definition", target)
    assert (await tool(index, "search", "hunter2")).startswith("Nothing in the files that were")


async def test_history_of_lines_and_of_a_string(index_of, root):
    git(root, "init")
    for subject, tree in {
        "Start": {"a.py": "one = 1\n", ".env": "TOKEN=hunter2\n"},
        "Add two": {"a.py": "one = 1\ntwo = 2\n"},
    }.items():
        git(write_tree(root, tree), "add", ".")
        git(root, "commit", "-m", subject)
    index = index_of({"new.py": "two = 2\n"})
    calls = ["history a.py:1-1", "history a.py:1-9", "introduced two = 2", "introduced hunter2"]
    text = re.sub(r"\w+ \d{4}-\d\d-\d\d", "ID DATE", await transcript(index, *calls))
    assert text == snapshot("""\
> history a.py:1-1
- ID DATE, Test: Start

> history a.py:1-9
- ID DATE, Test: Add two
- ID DATE, Test: Start

> introduced two = 2
The commit that first put two = 2 in each file that holds it now:
a.py:2 [ID DATE, Test: Add two] two = 2
new.py:1 [not committed] two = 2

> introduced hunter2
Nothing in the files that were read holds hunter2 now. Not read: .env (may hold secrets). Text that is gone is not searched.
""")
    write_tree(root, {"new.py": "three = one + two\n"})
    assert "new.py:1" in await tool(index_of({}), "introduced", "ree = one + tw")
    for operation, target in [("history", "a.py:2-1"), ("history", ".env:1-1"), ("introduced", "")]:
        with pytest.raises(OutriderError):
            await tool(index, operation, target)


async def test_a_chain_of_hundreds_is_merely_unknown(index_of):
    index = index_of({"a.py": "def f(a):\n    return a" + ".b" * 700 + "()\n"})
    assert (await tool(index, "callees", "f")).endswith("in this workspace or outside it: b.")


async def test_references_take_in_strings_and_copies(index_of):
    use = "from jobs import send_mail\n"
    tree = {"jobs.py": "def send_mail(): ...\n", "a.py": use, "vendor/a.py": use}
    index = index_of(tree | {"b.py": "getattr(jobs, 'send_mail')\n"})
    assert await tool(index, "references", "send_mail") == snapshot("""\
Calls of send_mail (jobs.py:1): 0 confirmed, 0 possible, 0 of that name excluded.
No call of it was found in code.
Imported:
a.py:1 from jobs import send_mail
vendor/a.py:1 from jobs import send_mail
Named in a string, a template or configuration:
b.py:1 getattr(jobs, 'send_mail')
The name is on 4 lines, declarations included: 3 confirmed, 0 possible, 1 mention, 0 excluded.\
""")


async def test_the_lines_of_an_undeclared_name_can_be_paged(index_of):
    index = index_of({"Page.groovy": "toggleIt()\n" * 50})
    assert "skip=45" in await tool(index, "references", "toggleIt")
    assert (await tool(index, "references", "toggleIt", skip=45)).count("toggleIt()") == 5


async def test_search_pages_its_matches_and_says_where_it_stops(workspace_of):
    uses = "".join(f"def feeding_{name}(feeding): return Feeding(feeding)\n" for name in "abcd")
    others = "".join(f"class Model{number}: ...\n" for number in range(300))
    files = {f"graphs/feeding_{number}.py": uses for number in range(20)}
    index = Index(workspace_of(files | {"models.py": f"class Feeding: ...\n{others}"}))
    pages = [await tool(index, "search", "Feeding", skip=skip) for skip in (0, 12, 24, 36)]
    index.close()
    rows = [row for page in pages for row in page.split("\n")[1:-1]]
    assert len(rows) == len(set(rows)) == 36
    assert rows[0] == "models.py:1 [class Feeding, to 1] class Feeding: ..."
    assert [page.split("\n")[-1] for page in pages] == snapshot(
        [
            "[24 more, most in graphs/ (24). Go on with skip=12.]",
            "[12 more, most in graphs/ (12). Go on with skip=24.]",
            "[Only the best 36 matches are ranked. For others, change the words or use grep.]",
            "[Only the best 36 matches are ranked. For others, change the words or use grep.]",
        ]
    )
