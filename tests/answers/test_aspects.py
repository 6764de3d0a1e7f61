from inline_snapshot import snapshot

from outrider.answers.aspects import aspect_inquiries


async def test_a_question_gets_the_sections_that_it_asks_for(index):
    for question, titles in {
        "who calls DiskStore.save?": "Callers Definition",
        "is place dead code?": "Callers Definition",
        "where is Store.limit set?": "Uses Definition",
        "what does place call?": "Callees Definition",
        "where is encode defined?": "Definition",
        "what breaks if I change the signature of Store.save?": (
            "Impact Callers Implementations Tests Definition"
        ),
        "which tests cover the disk store?": "Tests Definition",
        "what overrides Store.save?": "Implementations Definition",
        "who calls shop/store.py:13?": "Callers Definition",
        "who imports shop.orders": "Uses Definition",
        "what does shop/orders.py do?": "Definition Uses Imports",
        "what is DiskStore?": "Definition Uses Subclasses",
        "what does place do?": "",
        "how does the test runner find DiskStore?": "",
        "what calls place from Gateway.dispatch or DiskStore?": "",
    }.items():
        inquiries = await aspect_inquiries(index, question)
        assert " ".join(inquiry.title for inquiry in inquiries) == titles, question


async def test_a_name_that_is_not_one_symbol(index_of, report):
    index = index_of(
        {
            "app.py": "# pool_size is read once\ndef connect(conf):\n    return conf.pool_size\n",
            "app.yaml": "pool_size: 4\n",
            "shapes.py": "".join(f"class S{n}:\n    def area(self): ...\n" for n in range(5)),
        }
    )
    questions = ["where is pool_size used?", "who calls area?", "who calls S1.aera", "who calls it"]
    told = [inquiry for asked in questions for inquiry in await aspect_inquiries(index, asked)]
    assert await report(told) == snapshot("""\
## Where it is written
Nothing in this workspace declares `pool_size`, so these are matches of its text.

**3 lines**

- `connect` `app.py:3`: `return conf.pool_size`
- `app.yaml:1`: `pool_size: 4`
- `app.py:1`: `# pool_size is read once`

## Declarations
5 symbols have that name. For the report on one, ask with its place.

- `S0.area` `shapes.py:2`: `def area(self): ...`
- `S1.area` `shapes.py:4`: `def area(self): ...`
- `S2.area` `shapes.py:6`: `def area(self): ...`
- `S3.area` `shapes.py:8`: `def area(self): ...`
- `S4.area` `shapes.py:10`: `def area(self): ...`

## Search
No symbol is named `S1.aera`. Did you mean one of these?

- `S1.area` `shapes.py:4`: `def area(self): ...`

## Search
Name the symbol. With no model, each question stands alone.
""")


async def test_plain_words_may_mean_a_class_and_its_instance(index_of):
    index = index_of({"a.py": "class PagePool: ...\npage_pool = PagePool()\n"})
    titles = [inquiry.title for inquiry in await aspect_inquiries(index, "who uses the page pool?")]
    assert titles == ["Uses: page_pool in a.py", "Uses: PagePool in a.py"]


async def test_a_dotted_name_that_nothing_declares(index, report):
    guessed = await report(await aspect_inquiries(index, "who calls the_front_door.receive"))
    assert "Did you mean" in guessed
    assert "`Gateway.receive`" in guessed
    assert await report(await aspect_inquiries(index, "who calls Order::getName")) == snapshot(
        "## Search\nNo code in this workspace declares or writes `Order.getName`.\n"
    )


async def test_files_that_share_a_name(index_of):
    index = index_of({"a/base.py": "", "b/base.py": ""})
    titles = [inquiry.title for inquiry in await aspect_inquiries(index, "who imports base.py")]
    assert titles == ["Uses: base.py in a/base.py", "Uses: base.py in b/base.py"]


async def test_a_method_of_one_variable_is_not_that_of_all(index_of, report):
    source = (
        "class S:\n    def send(self): ...\nsaved = S()\nlost = S()\nsaved.send()\nlost.send()\n"
    )
    told = await report(await aspect_inquiries(index_of({"a.py": source}), "who calls saved.send"))
    assert "`a.py:5`" in told
    assert "`a.py:6`" not in told
