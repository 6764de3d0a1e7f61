from inline_snapshot import snapshot

from outrider.evidence.findings.naming import find_symbol
from outrider.evidence.findings.symbol import symbol_inquiries
from outrider.evidence.shown import Shown
from outrider.index.index import Index
from tests.trees import git


async def sections(index, name, *titles):
    inquiries = symbol_inquiries(index, await find_symbol(index, name))
    return [inquiry for inquiry in inquiries if inquiry.title in titles or not titles]


async def test_a_method(index, report):
    assert await report(await sections(index, "DiskStore.save")) == snapshot('''\
## Definition
Method `DiskStore.save` at `shop/store.py:11`, 3 lines.

```py
11  def save(self, order):
12      """Write an order out."""
13      return open(encode(order))
```

Overrides:

- `Store.save` `shop/store.py:6`: `def save(self, order):`

## Callers
5 calls of the name `save`: 3 confirmed, 1 possible, 1 excluded.

**Confirmed**

- `place` `shop/orders.py:5`: `DiskStore().save(order)`
- `copy` `shop/orders.py:10`: `store.save(order)` (through `Store.save`)
- 1 in tests

**Possible (what the name means there is unknown)**

- `copy` `shop/orders.py:11`: `other.save(order)`

## Callees
- `encode` `shop/store.py:20`: `def encode(order):`

Outside the workspace, or not known until run: `open`.

## Implementations
Nothing in this workspace overrides it.

## Tests
Used directly in 1 test file:

- `test_save` `tests/test_store.py:5`: `DiskStore().save(1)`

## History
No history: this folder is not in a git repository.
''')


async def test_a_class(index, report):
    assert await report(await sections(index, "Store", "Uses", "Subclasses")) == snapshot("""\
## Uses
**Named as a type or a value**

- `copy` `shop/orders.py:9`: `def copy(order, store: Store, other):`

Imported by `shop/orders.py`.

## Subclasses
- `DiskStore` `shop/store.py:10`: `class DiskStore(Store):`
""")


async def test_a_field(index, report):
    assert await report(await sections(index, "Gateway.chain", "Uses", "Tests")) == snapshot("""\
## Uses
**Called**

- `Gateway.receive` `shop/web.py:10`: `return self.chain(request)`

## Tests
No test was found that uses it, though one may reach it through other code.
""")


async def test_a_method_that_is_only_stored(index, report):
    assert await report(await sections(index, "dispatch", "Callers")) == snapshot("""\
## Callers
Nothing in this workspace calls it by the name `dispatch`.

**Passed, stored or read without a call**

- `Gateway.__init__` `shop/web.py:6`: `step = self.dispatch`
""")


async def test_tests_that_reach_it_through_a_caller(index, report):
    assert await report(await sections(index, "encode", "Tests")) == snapshot("""\
## Tests
Used by `DiskStore.save`, which is called in 1 test file:

- `test_save` `tests/test_store.py:5`: `DiskStore().save(1)`
""")


async def test_long_lists_and_bodies_say_what_is_left_out(index_of, report):
    docstring = '    """Run it.\n\n' + "    More.\n" * 20 + '    """\n'
    callers = "".join(f"def user{n}(): run()\n" for n in range(40))
    index = index_of({"a.py": f"def run():\n{docstring}" + "    step()\n" * 50 + callers})
    text = await report(await sections(index, "run", "Definition", "Callers"))
    assert "More." not in text
    assert "⋮  (to line 74)" in text
    assert "40 confirmed" in text
    assert "- 28 more, also in `user12`" in text


async def test_history_stays_text(index, root, report):
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Add <b>[orders](x)</b>", "--date=2020-01-02T12:00:00")
    text = await report(await sections(index, "place", "History"))
    assert text.endswith("` 2020-01-02, Test: Add \\<b>\\[orders\\](x)\\</b>\n")


async def test_a_variables_uses_are_grouped_by_the_member_used(workspace_of):
    source = "class Signal:\n    def send(self): ...\n\nsaved = Signal()\n\ndef save():\n    saved.send()\n    print(saved, saved.name)\n"
    index = Index(workspace_of({"a.py": source}))
    (uses,) = await sections(index, "saved", "Uses")
    titles = [line for line in (await uses.run(Shown())).split("\n") if line.startswith("**")]
    index.close()
    assert titles == ["**Passed**", "**`.send(…)`**", "**`.name`**"]
