from inline_snapshot import snapshot

from outrider.evidence.findings.question import question_inquiries


async def test_a_flow_through_a_stored_callable(index, report):
    question = "how does a request received by the gateway get written to disk?"
    assert await report(await question_inquiries(index, question)) == snapshot("""\
## How the calls run
**`Gateway.receive`** `shop/web.py:9`: `def receive(self, request):`

- probably calls **`Gateway.dispatch`** at `shop/web.py:10`: `return self.chain(request)`, stored from `shop/web.py:6`: `step = self.dispatch`
  - calls **`place`** at `shop/web.py:13`: `return place(request.order)`
    - calls **`DiskStore.save`** at `shop/orders.py:5`: `DiskStore().save(order)`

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

## shop/orders.py
**`place`** `shop/orders.py:4`

```py
4  def place(order):
5      DiskStore().save(order)
6      Cache().save(order)
```
""")


async def test_a_document(index_of, report):
    index = index_of({"README.md": "# Shop\n\n## Installing\n\n```sh\nmake install\n```\n"})
    assert await report(await question_inquiries(index, "how do I install it?")) == snapshot("""\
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


async def test_a_question_that_matches_nothing(index, report):
    assert await report(await question_inquiries(index, "where is the zebra?")) == snapshot("""\
## Search
Nothing in this workspace matches the question. Try words that the code itself uses.
""")


async def test_a_question_about_one_symbol_leads_with_what_it_asks(index):
    for question, title in {
        "who calls DiskStore.save?": "Callers",
        "what breaks if `place` changes?": "Callers",
        "which tests cover DiskStore.save?": "Tests",
        "what overrides Store.save?": "Implementations",
    }.items():
        assert (await question_inquiries(index, question))[0].title == title


async def test_what_the_project_is(index_of, report):
    index = index_of({"README.md": "Sells things.\n", "project.py": ""})
    assert "Sells things." in await report(await question_inquiries(index, "What is this project?"))
