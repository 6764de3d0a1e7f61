import pytest
from inline_snapshot import snapshot

from tests.answers.checks import explore
from tests.trees import git


async def test_a_method(index):
    assert await explore(index, "DiskStore.save") == snapshot('''\
## Definition
Method `DiskStore.save` at `shop/store.py:11`, 3 lines. Overrides `Store.save` at `shop/store.py:6`: `def save(self, order):`.

```py
11  def save(self, order):
12      """Write an order out."""
13      return open(encode(order))
```

## Callers
5 calls of the name `save`: 3 confirmed, 1 possible, 1 excluded.

**Confirmed**

- `place` `shop/orders.py:5`: `DiskStore().save(order)`
- `copy` `shop/orders.py:10`: `store.save(order)` (through `Store.save`)
- `test_save` `tests/test_store.py:5`: `DiskStore().save(1)`

**Possible (what the name means there is unknown)**

- `copy` `shop/orders.py:11`: `other.save(order)`

The name is on 8 lines, declarations included: 5 confirmed, 1 possible, 0 mentions, 2 excluded.

## Impact
A change reaches 2 places directly and 1 more through them, in 2 files outside the tests. Those on which most rests come first.

1. `place` `shop/orders.py:5`: `DiskStore().save(order)` (← `Gateway.dispatch`)
2. `copy` `shop/orders.py:10`: `store.save(order)`

## Tests
Reached from 1 place in 1 test file: 1 directly.

- `test_save` `tests/test_store.py:5`: `DiskStore().save(1)` (calls it, and is named after it)

## Callees
- `encode` `shop/store.py:20`: `def encode(order):`

Outside the workspace: `open`.

## Implementations
Nothing in this workspace overrides it.

## Neighbourhood
```text
DiskStore.save  shop/store.py:11  def save(self, order):
├─ used by
│  ├─ place  shop/orders.py:5  DiskStore().save(order)
│  │  └─ Gateway.dispatch  shop/web.py:13  return place(request.order)
│  └─ copy  shop/orders.py:10  store.save(order)
├─ overrides
│  └─ Store.save  shop/store.py:6  def save(self, order):
└─ calls
   └─ encode  shop/store.py:20  def encode(order):
```

## History
No history: this folder is not in a git repository.
''')


async def test_a_class(index):
    assert await explore(index, "Store", "uses", "implementations") == snapshot("""\
## Uses
**Named as a type or a value**

- `copy` `shop/orders.py:9`: `def copy(order, store: Store, other):`

**Extended**

- 1 line, in `shop/store.py`

**Imported**

- 1 line, in `shop/orders.py`

The name is on 4 lines, declarations included: 4 confirmed, 0 possible, 0 mentions, 0 excluded.

## Subclasses
- `DiskStore` `shop/store.py:10`: `class DiskStore(Store):`
""")


async def test_a_field(index):
    assert await explore(index, "Gateway.chain", "uses", "tests") == snapshot("""\
## Uses
**Called**

- `Gateway.receive` `shop/web.py:10`: `return self.chain(request)`

The name is on 2 lines, declarations included: 2 confirmed, 0 possible, 0 mentions, 0 excluded.

## Tests
No test was found that reaches it, though one may do so through other code.
""")


async def test_a_method_that_is_only_stored(index):
    assert await explore(index, "dispatch", "uses") == snapshot("""\
## Callers
No call of it was found in code.

**Passed, stored or read without a call**

- `Gateway.__init__` `shop/web.py:6`: `step = self.dispatch`

The name is on 2 lines, declarations included: 2 confirmed, 0 possible, 0 mentions, 0 excluded.
""")


async def test_tests_that_reach_it_through_a_caller(index):
    assert await explore(index, "encode", "tests") == snapshot("""\
## Tests
Reached from 1 place in 1 test file: 1 through other code.

- `test_save` `tests/test_store.py:5`: `DiskStore().save(1)` (through `DiskStore.save`, and is in its module's test file)
""")


async def test_long_lists_and_bodies_say_what_is_left_out(index_of):
    docstring = '    """Run it.\n\n' + "    More.\n" * 20 + '    """\n'
    callers = "".join(f"def user{n}(): run()\n" for n in range(40))
    index = index_of({"a.py": f"def run():\n{docstring}" + "    step()\n" * 50 + callers})
    text = await explore(index, "run", "definition", "uses")
    assert "More." not in text
    assert "⋮  (to line 74)" in text
    assert "40 confirmed" in text
    assert "- 32 more: `user8`" in text


async def test_history_stays_text(index, root):
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "Add <b>[orders](x)</b>", "--date=2020-01-02T12:00:00")
    text = await explore(index, "place", "history")
    assert text.endswith("` 2020-01-02, Test: Add \\<b>\\[orders\\](x)\\</b>\n")


async def test_a_variables_uses_are_grouped_by_the_member_used(index_of):
    source = "class Signal:\n    def send(self): ...\n\nsaved = Signal()\n\ndef save():\n    saved.send()\n    print(saved)\n    saved.name\n"
    uses = await explore(index_of({"a.py": source}), "saved", "uses")
    groups = [line for line in uses.split("\n") if line.startswith("**")]
    assert groups == ["**Passed**", "**`.send(…)`**", "**`.name`**"]


async def test_a_module(index):
    assert await explore(index, "shop/orders.py", "uses", "callees", "neighbourhood") == snapshot("""\
## Uses
**Imported**

- `shop/web.py:1`: `from shop.orders import place`

## Imports
- `Cache`, `DiskStore`, `Store` from `shop/store.py` at `shop/orders.py:1`: `from shop.store import Cache, DiskStore, Store`

## Neighbourhood
```text
orders.py  shop/orders.py:1  from shop.store import Cache, DiskStore, Store
├─ imported by
│  └─ shop/web  shop/web.py:1  from shop.orders import place
└─ imports
   └─ shop/store  shop/store.py:16  class Cache:
```
""")


async def test_a_module_is_told_from_its_namesake(index_of):
    tree = {
        "a/cart.ts": "export const total = 1;\n",
        "b/cart.ts": "export const total = 2;\n",
        "a/app.ts": "import {\n  total,\n} from './cart';\n",
        "b/app.ts": "import { total } from './cart';\n",
        "a/cart.spec.ts": "import { total } from './cart';\n",
    }
    assert await explore(index_of(tree), "a/cart.ts", "uses", "tests") == snapshot("""\
## Uses
**Imported**

- `a/app.ts:3`: `} from './cart';`
- `a/cart.spec.ts:1`: `import { total } from './cart';`

## Tests
Reached from 1 place in 1 test file: 1 directly.

- `a/cart.spec.ts:1`: `import { total } from './cart';` (imports it, and is in its module's test file)
""")


async def test_a_definition_leaves_overrides_to_their_own_section(index_of):
    source = "class A:\n    def run(self): ...\nclass B(A):\n    def run(self): ...\n"
    text = await explore(index_of({"a.py": source}), "A.run", "definition", "implementations")
    definition, implementations = text.split("## Implementations")
    assert ("B.run" in definition, "B.run" in implementations) == (False, True)


async def test_documentation_and_overrides_come_first(index_of):
    body = '        """Run it.\n\n        Never twice.\n\n        Arguments:\n\n'
    body += "        more\n" * 20 + '        """\n' + "        step()\n" * 30
    source = f"class A:\n    def run(self):\n{body}class B(A):\n    def run(self): ...\n"
    text = await explore(index_of({"a.py": source}), "A.run", "definition")
    assert text == snapshot('''\
## Definition
Method `A.run` at `a.py:2`, 58 lines. Overridden by `B.run`.

```py
 2  def run(self):
 3      """Run it.
 4
 5      Never twice.
 ⋮
29      """
30      step()
31      step()
32      step()
33      step()
34      step()
35      step()
36      step()
37      step()
38      step()
39      step()
40      step()
41      step()
 ⋮  (to line 59)
```
''')


async def test_many_callers_are_grouped_by_area_with_typical_uses(index_of):
    def calls(name, number, arguments):
        lines = (f"def {name}{n}(): log({arguments})\n" for n in range(number))
        return "from app.log import log\n" + "".join(lines)

    tree = {
        "app/log.py": "def log(text, level=0): ...\n",
        "app/web/views.py": calls("view", 6, "'a, b'"),
        "app/db/rows.py": calls("row", 4, "\n    str(1, 2),\n    level=2,\n"),
    }
    assert await explore(index_of(tree), "app/log.py:1", "uses") == snapshot("""\
## Callers
10 calls of the name `log`: 10 confirmed, 0 possible, 0 excluded.

**Confirmed**

- `app/web/` (6)
  - `view0` `app/web/views.py:2`: `def view0(): log('a, b')`
  - `view1` `app/web/views.py:3`: `def view1(): log('a, b')`
  - `view2` `app/web/views.py:4`: `def view2(): log('a, b')`
  - `view3` `app/web/views.py:5`: `def view3(): log('a, b')`
- `app/db/` (4)
  - `row0` `app/db/rows.py:2`: `def row0(): log(str(1, 2), level=2)`
  - `row1` `app/db/rows.py:6`: `def row1(): log(str(1, 2), level=2)`
  - `row2` `app/db/rows.py:10`: `def row2(): log(str(1, 2), level=2)`
- 3 more: `row3`, `view4`, `view5`

**Imported**

- 2 lines, in `app/db/rows.py`, `app/web/views.py`

**Typical uses**

- 6 like the call at `app/web/views.py:2`: `def view0(): log('a, b')`
- 4 like the call at `app/db/rows.py:2`: `def row0(): log(str(1, 2), level=2)`

The name is on 13 lines, declarations included: 13 confirmed, 0 possible, 0 mentions, 0 excluded.

For the whole list, ask with the word "all", as in "all uses of NAME".
""")


async def test_impact_is_ranked_and_says_where_it_stopped(index_of):
    chain = "".join(f"def step{n + 1}(): step{n}()\n" for n in range(1, 6))
    source = "LIMIT = 1\ndef lone(): return LIMIT\ndef step1():\n    def inner(): return LIMIT\n"
    index = index_of({"a.py": source + chain + "def loop(): step2(); loop()\n"})
    assert await explore(index, "LIMIT", "impact") == snapshot("""\
## Impact
A change reaches 2 places directly and 4 more through them, in 1 file outside the tests. Those on which most rests come first.

1. `step1` `a.py:4`: `def inner(): return LIMIT` (← `step2` ← `step3` ← `step4`, and 1 more)
2. `lone` `a.py:2`: `def lone(): return LIMIT`

More may lie beyond `step4`: the search stops after 4 levels of callers, at very common names and at a limit on its work.
""")


async def test_impact_goes_through_a_constructor_to_those_who_construct(index_of):
    source = "def f(): ...\nclass A:\n    def __init__(self): f()\ndef serve(): A()\n"
    text = await explore(index_of({"a.py": source}), "f", "impact")
    assert "`A.__init__` `a.py:3`: `def __init__(self): f()` (← `serve`)" in text


async def test_the_work_on_impact_is_bounded(index_of):
    users = "".join(f"def user{n}(): run()\n" for n in range(40))
    text = await explore(index_of({"a.py": f"def run(): ...\n{users}"}), "run")
    assert "More may lie beyond `user30`, `user31`, `user32`, `user33` and 6 more" in text


async def test_a_very_common_method_is_still_found_where_it_is_passed(index_of):
    source = "class A:\n    def save(self): ...\n    def later(self): defer(self.save)\n"
    index = index_of({"a.py": source + "def f(x):\n    print(x.save)\n" + "    x.save()\n" * 501})
    text = await explore(index, "A.save", "uses")
    assert "without a call**\n\n- `A.later` `a.py:3`: `def later(self): defer(self.save)`" in text


async def test_tests_are_ranked_each_with_its_reason(index_of):
    index = index_of("""
        #- keys.py
        class Key:
            def turn(self): ...
        def unlock(): Key().turn()
        #- tests/test_door.py
        from keys import Key, unlock
        def setup(): Key().turn()
        def test_any(thing): thing.turn()
        def test_opens(): unlock()
        def test_twice(): Key().turn(); Key().turn()
        #- tests/test_keys.py
        from keys import Key
        def test_turn(): Key().turn()
        def test_other(): Key().turn()
    """)
    assert await explore(index, "Key.turn", "tests") == snapshot("""\
## Tests
Reached from 6 places in 2 test files: 4 directly, 1 through other code, 1 possibly.

- `test_turn` `tests/test_keys.py:2`: `def test_turn(): Key().turn()` (calls it, and is named after it)
- `test_other` `tests/test_keys.py:3`: `def test_other(): Key().turn()` (calls it, and is in its module's test file)
- `test_twice` `tests/test_door.py:5`: `def test_twice(): Key().turn(); Key().turn()` (calls it twice)
- `test_opens` `tests/test_door.py:4`: `def test_opens(): unlock()` (through `unlock`)
- `setup` `tests/test_door.py:2`: `def setup(): Key().turn()` (calls it)
- `test_any` `tests/test_door.py:3`: `def test_any(thing): thing.turn()` (uses its name on something of unknown type)
""")


async def test_a_test_that_declares_nothing_is_named_by_its_title(index_of):
    spec = "import { add } from './a';\nit('carries', () => {\n  add();\n});\n"
    index = index_of({"a.ts": "export function add() {}\n", "a.test.ts": spec})
    assert "- `carries` at `a.test.ts:3`: `add();` (calls it" in await explore(
        index, "add", "tests"
    )


async def test_calls_in_built_copies_come_last_and_have_no_impact(index_of):
    index = index_of("""
        #- src/feed.ts
        export class Feed { next() {} }
        export function pull(it) { it.next(); }
        #- dist/feed.js
        function a(b) { b.next(); }
        function c(d) { d.next(); }
    """)
    assert await explore(index, "Feed.next", "uses", "impact") == snapshot("""\
## Callers
3 calls of the name `next`: 0 confirmed, 3 possible, 0 excluded.

**Possible (what the name means there is unknown)**

- `pull` `src/feed.ts:2`: `export function pull(it) { it.next(); }`
- `a` `dist/feed.js:1`: `function a(b) { b.next(); }`
- `c` `dist/feed.js:2`: `function c(d) { d.next(); }`

The name is on 4 lines, declarations included: 1 confirmed, 3 possible, 0 mentions, 0 excluded.

## Impact
No use outside the tests is confirmed.

Possibly, and not followed: `pull`.
""")


async def test_rust_keeps_documentation_methods_and_tests_in_its_own_places(index_of):
    index = index_of("""
        #- src/lib.rs
        //! Counts things.
        //! One at a time.
        pub struct Tally(u8);
        impl Tally {
            pub fn bump(&self) {}
        }
        #[cfg(test)] mod tests {
            fn bumps() {}
        }
    """)
    module = await explore(index, "src/lib.rs", "definition", "tests")
    assert module + await explore(index, "Tally", "definition") == snapshot("""\
## Definition
Module `lib.rs` at `src/lib.rs:1`, 9 lines.

```rs
1  //! Counts things.
2  //! One at a time.
3  pub struct Tally(u8);
4  impl Tally {
5      pub fn bump(&self) {}
6  }
7  #[cfg(test)] mod tests {
8      fn bumps() {}
9  }
```

## Tests
Its own test module holds `bumps`.
## Definition
Class `Tally` at `src/lib.rs:3`, 1 line.

```rs
1  //! Counts things.
2  //! One at a time.
3  pub struct Tally(u8);
```

Declares `bump`.
""")


async def test_a_name_in_a_string_or_in_configuration_is_a_lead(index_of):
    index = index_of("""
        #- app/conf.py
        __all__ = [
            "POOL_SIZE",
        ]
        POOL_SIZE = 4
        def main(): ...
        #- app/db.py
        def connect(conf):
            # "POOL_SIZE" is read once
            print("POOL_SIZE is low", "main")
            return conf.get("POOL_SIZE")
        #- pyproject.toml
        app = "app.conf:main"
        branch = "main"
        #- tests/test_db.py
        def test_small(): patch("app.conf.POOL_SIZE", 1)
    """)
    told = await explore(index, "POOL_SIZE", "uses", "impact", "tests")
    assert told + await explore(index, "main", "uses") == snapshot("""\
## Uses
No use of it was found in code.

**Named in a string, a template or configuration**

- `app/conf.py:2`: `"POOL_SIZE",`
- `connect` `app/db.py:4`: `return conf.get("POOL_SIZE")`
- `connect` `app/db.py:3`: `print("POOL_SIZE is low", "main")`
- `test_small` `tests/test_db.py:1`: `def test_small(): patch("app.conf.POOL_SIZE", 1)`

**Named in comments and documents**

- `connect` `app/db.py:2`: `# "POOL_SIZE" is read once`

The name is on 6 lines, declarations included: 1 confirmed, 0 possible, 5 mentions, 0 excluded.

## Impact
No use outside the tests is confirmed.

By its name in text, and not followed: `app/conf.py`, `connect`.

## Tests
Reached from 1 place in 1 test file: 1 possibly.

- `test_small` `tests/test_db.py:1`: `def test_small(): patch("app.conf.POOL_SIZE", 1)` (names it in a string)
## Callers
The language itself calls what is named `main`. See `app/conf.py:5`: `def main(): ...`

No call of it was found in code.

**Named in a string, a template or configuration**

- `pyproject.toml:1`: `app = "app.conf:main"`
- `connect` `app/db.py:3`: `print("POOL_SIZE is low", "main")`
- `pyproject.toml:2`: `branch = "main"`

The name is on 4 lines, declarations included: 1 confirmed, 0 possible, 3 mentions, 0 excluded.
""")


async def test_a_method_that_nothing_calls_shows_where_its_name_is_passed(index_of):
    source = "class A:\n    def run(self): ...\ndef add(hooks, x): hooks.append(x.run)\n"
    told = await explore(index_of({"a.py": source}), "A.run", "uses")
    assert told == snapshot("""\
## Callers
No call of it was found in code.

**Possibly used without a call**

- `add` `a.py:3`: `def add(hooks, x): hooks.append(x.run)`

The name is on 2 lines, declarations included: 1 confirmed, 1 possible, 0 mentions, 0 excluded.
""")


async def test_tests_of_a_class_include_those_of_its_methods(index_of):
    tree = {
        "keys.py": "class Key:\n    def turn(self): ...\ndef cut() -> Key: ...\n",
        "test_door.py": "from keys import cut\ndef test_opens(): cut().turn()\n",
    }
    text = await explore(index_of(tree), "Key", "tests")
    assert (
        "- `test_opens` `test_door.py:2`: `def test_opens(): cut().turn()` (calls its `turn`)"
        in text
    )


async def test_its_own_closures_are_not_among_its_callees(index_of):
    source = "def g(): ...\ndef f():\n    def inner(): g()\n    inner()\n"
    text = await explore(index_of({"a.py": source}), "f", "callees")
    assert text == "## Callees\n- `g` `a.py:1`: `def g(): ...`\n"


async def test_impact_follows_a_one_word_method_unless_it_is_called_everywhere(index_of):
    source = "def f(): ...\nclass A:\n    def save(self): f()\n    def get(self): f()\n"
    source += "def store(): A().save()\ndef fetch(x):\n" + "    x.get()\n" * 501
    text = await explore(index_of({"a.py": source}), "f", "impact")
    assert "`A.save` `a.py:3`: `def save(self): f()` (← `store`)" in text
    assert "More may lie beyond `A.get`:" in text


async def test_a_go_file_imports_folders_and_is_tested_beside_itself(index_of):
    index = index_of("""
        #- go.mod
        module example.com/shop
        #- cart.go
        package shop
        import (
            "fmt"
            "example.com/shop/money"
        )
        func Total() { fmt.Print(money.Sum()) }
        #- cart_test.go
        package shop
        func must() {}
        func TestTotal() { Total() }
        #- money/sum.go
        package money
        func Sum() int { return 0 }
    """)
    assert await explore(index, "cart.go", "callees", "tests") == snapshot("""\
## Imports
- `money/` at `cart.go:4`: `"example.com/shop/money"`

## Tests
Its own test file, `cart_test.go`, holds `TestTotal`, `must`.
""")


async def test_what_only_tests_do_with_a_value_comes_last(index_of):
    tree = {"a.py": "limit = 1\nb = limit + 1\n", "test_a.py": "from a import limit\nf(limit)\n"}
    text = await explore(index_of(tree), "limit", "uses")
    assert text.index("**Read**") < text.index("**Passed**")


async def test_a_field_is_also_set_through_its_constructor(index_of):
    index = index_of("""
        #- a.py
        class Cart:
            owner = None
            def __init__(self, owner, size=0):
                self.owner = owner or "nobody"
                self.limit: int = int(size)
        #- b.py
        from a import Cart
        Cart(owner=1, size=2)
        dict(size=3)
    """)
    assert "`b.py:2`" in await explore(index, "Cart.owner", "uses")
    assert await explore(index, "Cart.limit", "uses") == snapshot("""\
## Uses
**Given to the constructor by keyword**

- `b.py:2`: `Cart(owner=1, size=2)`
""")


async def test_tests_do_not_bury_the_one_possible_caller(index_of):
    source = "class A:\n    def run(self): ...\ndef main(a):\n    a.run()\n"
    tests = "from a import A\n" + "".join(f"def test_{n}(): A().run()\n" for n in range(6))
    index = index_of({"a.py": source, "test_a.py": tests})
    possible, confirmed = (await explore(index, "A.run", "uses")).split("**Confirmed")
    assert "4 more in tests" in confirmed
    assert "`a.py:4`" in possible


async def test_a_rust_module_is_brought_in_by_its_declaration(index_of):
    index = index_of({"src/lib.rs": "pub mod cart;\n", "src/cart.rs": "pub fn total() {}\n"})
    assert "`src/lib.rs:1`" in await explore(index, "src/cart.rs", "uses")


async def test_a_function_that_is_run_through_a_member(index_of):
    index = index_of({"a.py": "@task\ndef send(): ...\ndef main():\n    send.delay()\n"})
    callers, impact = (await explore(index, "send", "uses", "impact")).split("## Impact")
    assert "`send.delay()`" in callers
    assert "`main` `a.py:4`" in impact


async def test_the_languages_own_modules_are_not_among_a_files_imports(index_of):
    told = await explore(index_of({"a.py": "import re\nimport b\n", "b.py": ""}), "a.py", "callees")
    assert told == "## Imports\n- `b.py` at `a.py:2`: `import b`\n"


async def test_impact_stops_at_any_name_that_is_called_everywhere(index_of):
    source = "def f(): ...\ndef log_it(): f()\ndef main():\n" + "    log_it()\n" * 501
    assert "may lie beyond `log_it`" in await explore(index_of({"a.py": source}), "f", "impact")


@pytest.mark.parametrize(
    "line",
    [
        'export const pages = { web: () => import("./web") }',
        "export function load() { return import(`./web`) }",
        'import "./web"',
        'require("./web").start()',
    ],
)
async def test_an_import_that_takes_no_name_is_confirmed(index_of, line):
    index = index_of({"web.ts": "export function start() {}", "main.ts": line})
    told = await explore(index, "web.ts", "uses")
    assert told.startswith("## Uses\n**Imported**\n\n- `main.ts:1`"), told
    assert "`web.ts` at `main.ts:1`" in await explore(index, "main.ts", "callees")


async def test_the_calls_of_an_overload_are_told_apart(index_of):
    index = index_of("""
        #- Rule.java
        class Rule {
          void run(String text) {
            text.trim();
          }
          void run(int number) {}
          void start() { run(1); }
        }
    """)
    assert await explore(index, "Rule.run", "uses") == snapshot("""\
## Callers
1 call of the name `run`: 0 confirmed, 0 possible, 1 excluded.

Nothing in this workspace refers to this overload of `run` by name.

A framework, a library or reflection may still run it in a way that was not recognised.

**Overloads, whose calls count as excluded**

- `Rule.run` `Rule.java:5`: `void run(int number) {}`

**Calls of that on line 5**

- `Rule.start` `Rule.java:6`: `void start() { run(1); }`
""")


async def test_a_route_reaches_one_of_several_implementations_only_possibly(index_of):
    tree = """
        #- web.py
        from flask import Flask
        app = Flask(__name__)
        class Record:
            def erase(self): ...
        class Label(Record):
            def erase(self): ...
        @app.delete("/records")
        def remove(it: Record): it.erase()
        class Share(Record):
            def erase(self): ...
        #- test_web.py
        from web import remove
        def test_remove(): remove(None)
    """
    shared = await explore(index_of(tree), "Label.erase", "impact", "tests")
    assert "(possibly, through `Record.erase`)" in shared
    assert shared.count("(possibly through `remove`") == 2
    alone = await explore(index_of(tree.replace("Share(Record)", "Share")), "Label.erase", "impact")
    assert "(through `remove`)" in alone


async def test_a_template_is_found_by_the_name_that_renders_it(index_of):
    index = index_of("""
        #- app/views/books/_cover.html.erb
        <p></p>
        #- app/views/books/index.html.erb
        <%= render "cover" %>
        #- app/views/shops/show.html.erb
        <%= render "books/cover" %> and a cover
        #- db/links.py
        to = "books.cover"
    """)
    told = await explore(index, "app/views/books/_cover.html.erb", "uses")
    assert told == snapshot("""\
## Uses
No import of it is confirmed, but these lines may load it by its name.

**Named in a string, a template or configuration**

- `app/views/books/index.html.erb:1`: `<%= render "cover" %>`
- `app/views/shops/show.html.erb:1`: `<%= render "books/cover" %> and a cover`
""")
    unnamed = await explore(index, "app/views/shops/show.html.erb", "uses")
    assert "A framework may render it by its name and place." in unnamed


async def test_a_later_namesake_is_not_taken_for_a_files_import(index_of):
    index = index_of("""
        #- shop/__init__.py
        from .sites import *
        #- shop/sites.py
        class Site: ...
        #- form.py
        from shop import Site
        sites = [Site]
    """)
    assert "`form.py:1`" in await explore(index, "shop/sites.py", "uses")
