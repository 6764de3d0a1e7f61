import re

import pytest
from inline_snapshot import snapshot

from outrider.answers.operations import operate
from outrider.base.errors import OutriderError
from outrider.citations.shown import Shown
from tests.trees import git, write_tree


async def transcript(index, *calls):
    outputs = [
        f"> {call}\n{await operate(index, Shown(), *call.split(' ', 1))}\n" for call in calls
    ]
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
shop/web.py:4 class Gateway: (to 13)
shop/web.py:5   def __init__(self): (to 7)
shop/web.py:7   self.chain = logged(step)
shop/web.py:9   def receive(self, request): (to 10)
shop/web.py:12   def dispatch(self, request): (to 13)
shop/web.py:16 def logged(step): (to 17)

> definition shop/orders.py:5:save
DiskStore.save `shop/store.py:11-13`
11  def save(self, order):
12      """Write an order out."""
13      return open(encode(order))

> references Store
3 lines with a reference to Store (shop/store.py:1):
shop/store.py:10 [extended in DiskStore] class DiskStore(Store):
shop/orders.py:9 [read in copy] def copy(order, store: Store, other):
shop/orders.py:1 [imported at top level] from shop.store import Cache, DiskStore, Store

> callers DiskStore.save
Calls of DiskStore.save (shop/store.py:11): 3 confirmed, 1 possible, 1 of that name excluded.
Confirmed:
shop/orders.py:5 [in place] DiskStore().save(order)
shop/orders.py:10 [in copy, through Store.save] store.save(order)
tests/test_store.py:5 [in test_save] DiskStore().save(1)
Possible (what the name means there is unknown):
shop/orders.py:11 [in copy] other.save(order)

> callees copy
Calls made by copy (shop/orders.py:9):
shop/orders.py:10 [calls Store.save (shop/store.py:6)] store.save(order)
shop/orders.py:11 [may call Store.save (shop/store.py:6) or DiskStore.save (shop/store.py:11) or Cache.save (shop/store.py:17)] other.save(order)

> implementations Store.save
1 implementation of Store.save (shop/store.py:6):
shop/store.py:11 [method DiskStore.save, to 13] def save(self, order):
''')


async def test_no_match_says_what_was_searched(index):
    calls = ["search zebra", "callers zebra", "callees logged", "references copy"]
    calls += ["implementations Cache", "callers shop/web.py", "history place"]
    assert await transcript(index, *calls) == snapshot("""\
> search zebra
No match. No file's text or path has any of the words in 'zebra'.

> callers zebra
No match. No symbol named zebra was found in this workspace. It may belong to a dependency, or to a language that is not parsed. Search for it, then give its place as path:line.

> callees logged
No match. logged (shop/web.py:16) makes no calls.

> references copy
No match. Nothing in the workspace refers to copy (shop/orders.py:9).

> implementations Cache
No match. Nothing in the workspace extends or overrides Cache (shop/store.py:16).

> callers shop/web.py
No match. shop/web.py is a file: take a symbol from its outline for callers.

> history place
No history: this folder is not in a git repository.
""")


async def test_output_is_bounded_and_only_it_counts_as_read(index_of):
    index = index_of({"a.py": "def run(): ...\n" + "run()\n" * 100})
    text = await operate(index, shown := Shown(), "callers", "run")
    assert text.splitlines()[-1] == snapshot(
        "70 more left out, 0 of them in tests. Grep can list them."
    )
    assert shown.text_of("a.py", 2, 31)
    assert not shown.text_of("a.py", 32, 32)


async def test_secret_and_outside_files_are_refused(index_of, root):
    index = index_of({".env": "TOKEN=hunter2\n", "a.py": ""})
    (root.parent / "outside.py").write_text("def hidden(): ...\n")
    for target in [".env:1", "./.env", "../outside.py", str(root.parent / "outside.py:hidden")]:
        with pytest.raises(OutriderError, match=r"secrets|outside the workspace"):
            await operate(index, Shown(), "definition", target)
    assert (await operate(index, Shown(), "search", "hunter2")).startswith("No match.")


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
Latest commits to lines 1-1 of a.py:
ID DATE Test: Start

> history a.py:1-9
Latest commits to lines 1-2 of a.py:
ID DATE Test: Add two
ID DATE Test: Start

> introduced two = 2
The commit that first put 'two = 2' in each file that holds it now:
a.py:2 [ID DATE Test: Add two] two = 2
new.py:1 [not committed] two = 2

> introduced hunter2
No match. No file holds 'hunter2' now, and text that is gone is not searched.
""")
    for operation, target in [("history", "a.py:2-1"), ("history", ".env:1-1"), ("introduced", "")]:
        with pytest.raises(OutriderError):
            await operate(index, Shown(), operation, target)


async def test_a_chain_of_hundreds_is_merely_unknown(index_of):
    index = index_of({"a.py": "def f(a):\n    return a" + ".b" * 700 + "()\n"})
    assert (await operate(index, Shown(), "callees", "f")).endswith("unknown: b")


async def test_references_take_in_strings_and_only_count_copies(index_of):
    use = "from jobs import send_mail\n"
    tree = {"jobs.py": "def send_mail(): ...\n", "a.py": use, "vendor/a.py": use}
    index = index_of(tree | {"b.py": "getattr(jobs, 'send_mail')\n"})
    assert await operate(index, Shown(), "references", "send_mail") == snapshot("""\
3 lines with a reference to send_mail (jobs.py:1):
a.py:1 [imported at top level] from jobs import send_mail
b.py:1 [named in a string or configuration at top level] getattr(jobs, 'send_mail')
1 in generated or vendored files left out. Grep can list them.\
""")
