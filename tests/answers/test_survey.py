import pytest
from inline_snapshot import snapshot

from tests.answers.checks import ask, titles


async def test_a_flow_through_a_stored_callable(index):
    question = "how does a request received by the gateway get written to disk?"
    assert await ask(index, question) == snapshot('''\
## shop/web.py
**`Gateway.receive`** `shop/web.py:9`

```py
 9  def receive(self, request):
10      return self.chain(request)
```

**`Gateway.dispatch`** `shop/web.py:12`

```py
12  def dispatch(self, request):
13      return place(request.order)
```

**`Gateway`** `shop/web.py:4`

```py
4  class Gateway:
⋮  (to line 13)
```

**`Gateway.__init__`** `shop/web.py:5`

```py
5  def __init__(self):
6      step = self.dispatch
7      self.chain = logged(step)
```

## shop/store.py
**`DiskStore.save`** `shop/store.py:11`

```py
11  def save(self, order):
12      """Write an order out."""
13      return open(encode(order))
```

## How the calls may run
This route is a guess: these calls were picked for sharing words with the question, and other calls may matter more.

From `Gateway.receive` at `shop/web.py:9`: `def receive(self, request):`

1. `Gateway.receive` may call `Gateway.dispatch` at `shop/web.py:10`: `return self.chain(request)` (a guess: it is stored from `shop/web.py:6`: `step = self.dispatch`)
2. `Gateway.dispatch` calls `place` at `shop/web.py:13`: `return place(request.order)`
3. `place` calls `DiskStore.save` at `shop/orders.py:5`: `DiskStore().save(order)`

## Other matches
- `place` `shop/orders.py:4`: `def place(order):`
- `DiskStore` `shop/store.py:10`: `class DiskStore(Store):`
- `test_save` `tests/test_store.py:4`: `def test_save():`
''')


async def test_a_document(index_of):
    index = index_of({"README.md": "# Shop\n\n## Installing\n\n```sh\nmake install\n```\n"})
    assert await ask(index, "how do I install it?") == snapshot("""\
## README.md
**`Installing`** `README.md:3`

````md
3  ## Installing
4
5  ```sh
6  make install
7  ```
````
""")


async def test_a_question_that_matches_nothing(index):
    assert await ask(index, "where is the zebra?") == snapshot("""\
## Search
Nothing in this workspace matches the question. Try words that the code itself uses.
""")


async def test_tests_are_listed_and_not_quoted_unless_asked_about(index):
    assert "tests/test_store.py" not in await titles(
        index, "how does the disk store save and encode?"
    )
    assert "tests/test_store.py" in await titles(index, "how does a test save to the disk store?")


async def test_calls_are_not_told_from_a_test(index_of):
    index = index_of("""
        #- policy.py
        def follow(): ...
        def redirect(): ...
        #- tests/test_policy.py
        from policy import follow, redirect
        def test_a_redirect_is_followed(): follow(redirect())
    """)
    told = await ask(index, "when is a redirect followed?")
    assert "How the calls may run" not in told


async def test_no_missing_path_is_reported_between_plain_nouns(index):
    assert (await titles(index, "place -> logged"))[0] == "Call path"
    told = await titles(index, "how does an order get from the store to the web?")
    assert told[0] != "Call path"


async def test_what_the_project_is(index_of):
    index = index_of({"README.md": "Sells things.\n", "project.py": ""})
    assert "Sells things." in await ask(index, "What is this project?")


async def test_calls_are_followed_into_what_takes_a_callback(index_of):
    index = index_of("""
        #- scale.ts
        import { guarded } from "./guard";
        export function scale(by: (n: number) => number) {
          return guarded((n: number) => by(n));
        }
        #- guard.ts
        export function guarded(step: (n: number) => number) {
          return new Guard(step);
        }
        class Guard {
          constructor(step: (n: number) => number) {
            try { step(1); } catch (e) { console.log(e); }
          }
        }
    """)
    told = await ask(index, "how does scale reach Guard?", first=1)
    assert told == snapshot("""\
## Call path
From `scale` at `scale.ts:2`: `export function scale(by: (n: number) => number) {`

1. `scale` calls `guarded` at `scale.ts:3`: `return guarded((n: number) => by(n));`
2. `guarded` calls `Guard.constructor` at `guard.ts:2`: `return new Guard(step);`

There may be others.
""")


async def test_a_vague_question_starts_at_the_name_that_says_it(index_of):
    index = index_of("""
        #- forms.py
        def render(page_name):
            "Render the page: a rendered page is a page that a renderer rendered."
            return page_name
        #- core.py
        class Page:
            def render(self):
                return self.nodes
    """)
    assert (await titles(index, "how is a page rendered"))[0] == "core.py"


CRATE = """
    #- src/lib.rs
    pub fn read_header() -> Option<u8> { check_depth_limit().map(|x| x) }
    fn check_depth_limit() -> Option<u8> { None }
    pub fn escape() {}
    #[cfg(test)] mod tests {
        fn depth_limit() { super::read_header(); super::escape(); }
    }
    #- src/a.rs
    pub trait Visitor {}
    struct Printer;
    impl Visitor for Printer {}
    #- src/b.rs
    pub trait Visitor {}
"""


async def test_tests_beside_the_code_do_not_answer_for_it(index_of):
    told = await ask(index_of(CRATE), "where is the depth limit?")
    assert "**`check_depth_limit`**" in told
    assert "**`tests.depth_limit`**" not in told


async def test_a_plain_word_can_be_the_name_asked_about(index_of):
    told = await ask(index_of(CRATE), "which tests cover escape?", first=1)
    assert told == snapshot("""\
## Tests
Reached from 1 place in 1 test file: 1 directly.

- `tests.depth_limit` `src/lib.rs:5`: `fn depth_limit() { super::read_header(); super::escape(); }` (calls it, and is in its module's test file)
""")


async def test_a_shared_name_is_answered_for_each_symbol(index_of):
    told = await ask(index_of(CRATE), "who implements Visitor?")
    assert told == snapshot("""\
## Implementations: Visitor in src/a.rs
- `Printer` `src/a.rs:2`: `struct Printer;`

## Implementations: Visitor in src/b.rs
Nothing in this workspace implements it.

A type from a dependency may.
""")


async def test_a_callback_belongs_to_the_call_whose_brackets_hold_it(index_of):
    told = await ask(index_of(CRATE), "read_header -> check_depth_limit", first=1)
    assert "`read_header` calls `check_depth_limit`" in told


async def test_a_path_goes_through_a_property(index_of):
    index = index_of("""
        #- order.py
        class Order:
            def is_free(self):
                # not self.total, at first
                return not self.total

            @property
            def total(self):
                return self.add_up()

            def add_up(self): ...
    """)
    told = await ask(index, "Order.is_free -> Order.add_up", first=1)
    assert told == snapshot("""\
## Call path
From `Order.is_free` at `order.py:2`: `def is_free(self):`

1. `Order.is_free` reads the property `Order.total` at `order.py:4`: `return not self.total`
2. `Order.total` calls `Order.add_up` at `order.py:8`: `return self.add_up()`

There may be others.
""")


async def test_a_question_starts_at_its_subject_and_not_at_hooks_that_echo_it(index_of):
    index = index_of("""
        #- cards.py
        class Card:
            def is_valid(self):
                return self.check_card()

            def check_card(self):
                return "a valid card"
        #- pages.py
        class Page:
            def card_valid(self, card): ...

        class PayPage(Page):
            def card_valid(self, card):
                return super().card_valid(card)
    """)
    told = await ask(index, "how is a card validated")
    assert "From `Card.is_valid` at" in told


async def test_a_ubiquitous_method_still_leads_to_the_override_that_is_a_hit(index_of, monkeypatch):
    monkeypatch.setattr("outrider.index.queries.call_graph.VERY_COMMON", 0)
    index = index_of("""
        #- Sink.java
        interface Sink { void put(); }
        #- Export.java
        class Export { void exportInvoice(Sink sink) { sink.put(); } }
        #- Ledger.java
        class Ledger implements Sink { public void put() { int invoice, ledger; } }
        #- Null.java
        class Null implements Sink { public void put() {} }
    """)
    text = await ask(index, "how does export put an invoice in the ledger?")
    assert text.split("## How the calls may run\n")[1].split("\n## ")[0] == snapshot("""\
This route is a guess: these calls were picked for sharing words with the question, and other calls may matter more.

From `Export.exportInvoice` at `Export.java:1`: `class Export { void exportInvoice(Sink sink) { sink.put(); } }`

1. `Export.exportInvoice` may call `Ledger.put` at `Export.java:1`: `class Export { void exportInvoice(Sink sink) { sink.put(); } }` (a guess: it stands in for `Sink.java:1`: `interface Sink { void put(); }`)
""")


async def test_the_deciding_callee_is_quoted_though_it_has_none_of_the_words(index_of):
    index = index_of("""
        #- icons.py
        def refetch_favicon(path):
            if not is_stale(path):
                return path

        def is_stale(path):
            return path.age > 86400

        def colours(): ...
    """)
    told = await ask(index, "when do we refetch a favicon?")
    assert "return path.age > 86400" in told
    assert "colours" not in told


async def test_each_part_of_a_question_is_answered(index_of):
    index = index_of("""
        #- tax.py
        def invoice_tax_rate(invoice):
            return invoice.tax.rate if invoice.tax else 0
        #- view/mail.tsx
        export function again(mail) { return mail.retry() }
    """)
    told = await titles(index, "what is the tax rate of an invoice, and when is a mail retried?")
    assert {"tax.py", "view/mail.tsx"} <= set(told)


async def test_a_screen_comes_after_the_logic_unless_it_is_asked_about(index_of):
    index = index_of("""
        #- server/cart.py
        def discount(cart):
            return cart.total / 10
        #- client/cart.tsx
        export function discount(cart) { return <button>{cart.discount}</button> }
    """)
    assert (await titles(index, "how big is a cart's discount?"))[0] == "server/cart.py"
    assert (await titles(index, "how does a button get the discount?"))[0] == "client/cart.tsx"


async def test_where_to_add_another_gives_the_lists_of_its_siblings(index_of):
    index = index_of("""
        #- menu.js
        export const storages = [
          ["disk", "Disk"],
          ["dropbox", "Dropbox"],
          ["tape", "Tape"],
        ]
        #- stores.js
        export function dropboxStorage(file) { return send("dropbox storage", file) }
        #- setup.js
        export function pick(storage) {
          switch (storage) {
            case "disk": return disk;
            case "dropbox": return dropboxStorage;
          }
        }
    """)
    told = await titles(index, "where would I add another storage, as we did for Dropbox?")
    assert {"menu.js", "setup.js"} <= set(told)


async def test_a_faint_match_outside_any_declaration_is_listed(index_of):
    index = index_of(
        {"a.py": "import pods\ndef f(): ...\n", "b.py": "import operator\ndef g(): ..."}
    )
    assert "import pods" in await ask(index, "how does the operator reconcile pods?")


APP = """
    #- login.py
    def login(name, password):
        return name == password
    #- paging.py
    def page(rows, limit):
        return rows[:limit]
    def last_page(rows, limit):
        return rows[-limit:]
    #- events.py
    def handle_click(event):
        # Nobody owes anything here, or has opted out.
        return event.rate.limit
    def time_out(event): ...
"""


@pytest.mark.parametrize(
    ("question", "warning", "quoted"),
    [
        ("how is billing handled?", "A search finds nothing for `billing`. Try", []),
        ("where is the signup page?", "A search finds nothing for `signup`. What", ["paging.py"]),
        (
            "is there any rate limiting on login?",
            "No good match has all of `limiting`, `login`, `rate`.",
            ["events.py", "login.py", "paging.py"],
        ),
    ],
)
async def test_weak_matches_follow_a_warning(index_of, question, warning, quoted):
    index = index_of(APP)
    assert warning in await ask(index, question, first=1)
    assert sorted(at for at in await titles(index, question) if at.endswith(".py")) == quoted


@pytest.mark.parametrize(
    "question", ["is there a login password?", "how is a login verified?", "login management"]
)
async def test_a_word_that_only_asks_need_not_match(index_of, question):
    assert (await titles(index_of(APP), question))[0] == "login.py"


FOLDERS = """
    #- app/[id]/stats/total.py
    def total(rows): ...
    def draw_chart(rows): ...
    #- app/stats.py
    def app_id_stats(rows): ...
    def draw_stats_chart(rows): ...
    def mail_report(rows): ...
    def add_total(rows): ...
"""


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("what is in app/[id]/stats?", "1 file: `total.py`."),
        ("how does `app/[id]/stats` work?", "def total"),
        ("what does total in app/[id]/stats do?", "def total"),
        ("in app/[id]/stats, how is a chart drawn, and what mails a report?", "def draw_chart"),
        ("where is the mail sent in app/[id]/stats?", "nothing in `app/[id]/stats/` for `mail`"),
    ],
)
async def test_nothing_outside_a_named_folder_is_quoted(index_of, question, expected):
    text = await ask(index_of(FOLDERS), question)
    assert expected in text
    assert "app/stats.py" not in text


TWINS = """
    #- api/users.py
    from storage.users import create_user as store
    def create_user(request):
        return store(request)
    #- storage/users.py
    def create_user(name): ...
    #- storage/test_users.py
    from storage.users import create_user
    def test_it():
        create_user("a")
"""


@pytest.mark.parametrize("question", ["create_user in storage", "who calls storage create_user?"])
async def test_the_twin_that_is_meant_comes_first_and_its_tests_last(index_of, question):
    text = await ask(index_of(TWINS), question)
    assert text.index("storage/users.py") < text.index("api/users.py")
    assert text.index("return store(request)") < text.index('create_user("a")')


async def test_a_question_of_what_starts_something_gets_its_callers(index_of):
    index = index_of("""
        #- feeds.py
        def poll_feeds(feeds):
            return [feed for feed in feeds if feed.is_due]
        #- main.py
        from feeds import poll_feeds
        def main():
            poll_feeds([])
    """)
    told = await ask(index, "what kicks off the polling of due feeds?")
    assert "**`poll_feeds` is called by**\n\n- `main` `main.py:3`" in told


async def test_a_question_of_an_amount_gets_the_constant_in_the_codes_own_words(index_of):
    others = "".join(f"LABEL_{n} = None\n" for n in range(40))
    code = "def store_upload(file):\n    if file.size > MAX_BYTES:\n        raise ValueError\n"
    index = index_of({"uploads.py": f"{others}MAX_BYTES = 8_000\n{others}{code}"})
    told = await ask(index, "how big can an upload be?")
    assert ("MAX_BYTES = 8_000" in told, "LABEL" in told) == (True, False)


async def test_a_migration_comes_after_the_code_that_runs_today(index_of):
    code = "def set_nap(sleep):\n    sleep.nap = sleep.hour < 18\n"
    index = index_of({"app/migrations/0002_nap.py": code, "app/rest.py": code})
    assert (await titles(index, "how is a nap decided?"))[0] == "app/rest.py"


async def test_a_licence_header_is_not_quoted(index_of):
    index = index_of({"a.py": "# Copyright Shop. Orders are yours.\n\ndef order(shop): ...\n"})
    assert "Copyright" not in await ask(index, "how is a shop order made?")
