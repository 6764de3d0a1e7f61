from inline_snapshot import snapshot

from outrider.answers.intent import About, CallPath, Overview
from outrider.answers.question import interpret
from outrider.base.requests import Attachment
from outrider.index.snapshot import Snapshot
from tests.answers.checks import ask, intent, titles
from tests.index.checks import store_of


async def test_a_question_gets_the_sections_that_it_asks_for(index):
    for question, expected in {
        "who calls DiskStore.save?": "Callers Definition",
        "is place dead code?": "Callers Definition",
        "where is Store.limit set?": "Uses Definition",
        "what does place call?": "Callees Definition",
        "how does DiskStore.save work?": "Source Callers Callees",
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
        "shop/orders.py": "Definition Uses Imports",
        "when was place added?": "History Definition",
        "which files import orders?": "Uses Definition",
        "what happens if I remove encode()?": "Impact Callers Tests Definition",
        "what depends on encode()?": "Impact Callers Tests Definition",
        "what does place depend on?": "Callees Definition",
        "dependencies of DiskStore.save": "Callees Definition",
        "dependents of DiskStore.save": "Callers Definition",
        "what does shop/orders.py import?": "Imports Definition",
        "importers of shop/orders.py": "Uses Definition",
        "who changed place?": "History Definition",
        "which functions are called by place?": "Callees Definition",
        "what is place calling?": "Callees Definition",
        "can I remove DiskStore?": "Impact Uses Subclasses Tests Definition",
        "who pokes DiskStore.save?": "Definition Callers Implementations Callees",
        "what pokes encode?": "Definition Callers Callees",
        "who does place call?": "Callees Definition",
        "what does Gateway.receive read?": "Callees Definition",
        "what does DiskStore extend?": "Definition",
        "what does DiskStore inherit from?": "Definition",
        "which method is overridden by DiskStore.save?": "Definition",
        "where is Store.save overridden?": "Implementations Definition",
        "what is Store extended by?": "Subclasses Definition",
        "which classes inherit from Store?": "Subclasses Definition",
    }.items():
        assert " ".join(await titles(index, question)) == expected, question


async def test_any_wording_finds_the_callers(index):
    for name in ("DiskStore.save", "encode", "`encode`", "encode()"):
        for wording in [
            "who invokes {}?",
            "find references to {}",
            "what is calling {}",
            "show me the call sites of {}",
            "where does {} get used?",
            "{} callers",
            "{} usages",
            "is anything still relying on {}?",
            "is {} ever invoked?",
            "how is {} used?",
            "how many times is {} called?",
        ]:
            assert (await titles(index, wording.format(name)))[0] == "Callers", wording


async def test_a_name_may_be_a_word_that_questions_use(index_of):
    index = index_of({"a.py": "def read(): ...\ndef remove(): ...\ndef get(): ...\n"})
    for name in ("read", "remove", "get"):
        asked = await intent(index, f"who calls {name}?")
        assert (asked.target.name, asked.aspects[0]) == (name, "uses")


async def test_a_name_may_end_in_the_question_mark(index_of):
    index = index_of({"a.rb": "class Story\n  def is_open?\n  end\nend\n"})
    assert (await intent(index, "who calls Story#is_open?")).target.name == "is_open?"


async def test_questions_that_are_about_more_than_one_name(index):
    for question in [
        "how does the test runner find DiskStore?",
        "how does a request get from the web handler to a view?",
        "shop/store.py:12",
        "how is the cache structured?",
        "where do we delete a store?",
        "how do I add a cache?",
        "test runner for shell commands that encode output",
        "where is the test store?",
        "where is the store path?",
        "error: cannot read DiskStore from its volume",
        "what happens when I call DiskStore.save with no order?",
        "is there a way to sign in with GitHub or some other identity provider?",
        "what are the dependencies of this project?",
        "store",
        "start",
        "how",
        "",
    ]:
        assert await intent(index, question) == About(question)


async def test_a_wordy_question_gets_what_it_names_and_then_a_search(index):
    for question, aspect in {
        "I want DiskStore.save to compress old orders too. What would that affect?": "impact",
        "I'm adding a required flag to DiskStore.save, so what do I have to update now?": "impact",
        "nothing seems to call DiskStore.save from a checkout screen, is it dead?": "uses",
        "is DiskStore.save wired up? I can't see it on any controller or view.": "definition",
        "If I bump DiskStore.save to version 2, does anything besides billing notice?": "definition",
    }.items():
        asked = await intent(index, question)
        assert (asked.target.qualified, asked.aspects[0]) == ("DiskStore.save", aspect), question
        assert asked.then == About(question), question
    asked = await intent(index, "what's affected if I make encode return plain bytes instead?")
    assert (asked.target.name, asked.aspects[0]) == ("encode", "impact")
    asked = await intent(index, "what is the difference between DiskStore and Cache.save?")
    assert [at.qualified for at in asked.symbols] == ["DiskStore", "Cache.save"]
    asked = await intent(index, "can I delete Cache.save now that we have DiskStore.save?")
    assert [at.qualified for at in asked.symbols] == ["Cache.save", "DiskStore.save"]
    assert isinstance((await intent(index, "what does `start` do?")).then, About)
    assert (await intent(index, "is encode() used outside of tests?")).aspects[0] == "uses"


async def test_a_plain_word_may_be_a_function_or_a_topic(index):
    asked = await intent(index, "what does place do?")
    assert (asked.target.name, asked.then) == ("place", About("what does place do?"))


async def test_a_name_may_have_digits_or_be_a_flag(index_of):
    index = index_of({"a.py": "class Gt06Codec: ...\ndef views(): ...\nadd('--dry-run')\n"})
    for question in ("is Gt06Codec ever used? I see no `new`", "which views use `Gt06Codec`?"):
        assert (await intent(index, question)).target.name == "Gt06Codec"
    assert "`a.py:3`" in await ask(index, "does anything actually read `--dry-run`", first=1)


async def test_a_value_after_a_name_is_no_part_of_it(index):
    assert (await intent(index, "who reads `Store.limit=5`?")).target.name == "limit"


async def test_a_folder_counts_with_no_model_too(index_of):
    source = "def send_mail(to): ...\n"
    index = index_of({"api/a.py": source, "jobs/a.py": source})
    assert (await intent(index, "who calls send_mail in jobs/?")).target.path == "jobs/a.py"
    index = index_of({"shop/api/__init__.py": "", "b.py": "import shop.api\n"})
    for question in ("who imports shop/api?", "what does shop/api do?", "shop/api/"):
        assert (await intent(index, question)).target.path == "shop/api/__init__.py"


async def test_a_name_is_followed_into_its_other_spellings(index_of):
    index = index_of(
        {
            "config.go": 'package app\ntype Config struct {\n\tMaxBlogs int `ini:"max_blogs"`\n}\n',
            "blog.go": "package app\nfunc full(c Config, n int) bool { return n >= c.MaxBlogs }\n",
            "app.yml": "max-file-size: 4\n",
            "up.java": "class Up { int maxFileSize; }\n",
            "read.ts": "map('EXIF_REMOVE_GPS', 'exif.remove_gps')\n",
            "upload.ts": "if (config.exif.remove_gps) strip()\nconst gps = 1\n",
        }
    )
    assert await ask(index, "is max_blogs enforced anywhere?", first=1) == snapshot("""\
## Where it is written
No declaration of `max_blogs` was found in the files that are parsed. Its text is on 1 line.

- `Config` `config.go:3`: `` MaxBlogs int `ini:"max_blogs"` ``

**Possibly the same, as `MaxBlogs`**

- `full` `blog.go:2`: `func full(c Config, n int) bool { return n >= c.MaxBlogs }`
""")
    assert "`blog.go:2`" in await ask(index, "where is APP_MAXBLOGS checked?", first=1)
    assert "`up.java:1`" in await ask(index, "where is max-file-size used?", first=1)
    told = await ask(index, "where is EXIF_REMOVE_GPS used?")
    assert ("`upload.ts:1`" in told, "`upload.ts:2`" in told) == (True, False)


async def test_questions_about_the_whole_project(index_of, root):
    index = index_of({"a.py": ""})
    for question in [
        "What's this repo about?",
        "what does this do",
        "How is the code organized?",
        "explain the architecture",
        "Where should I start?",
        "what are the main entry points?",
        f"what is {root.name}?",
    ]:
        assert await intent(index, question) == Overview(), question
    assert await intent(index, f"how does {root.name} charge a card?") != Overview()


async def test_a_passive_with_get_asks_for_no_path(index_of):
    index = index_of({"a.py": "def order(): ...\ndef archived(): ...\n"})
    question = "how does an order get archived?"
    assert await intent(index, question) == About(question)


async def test_questions_that_ask_for_a_path(index):
    for question in [
        "How does place end up calling Store.save?",
        "show the call path from place to Store.save.",
        "path between place and Store.save",
        "place -> Store.save",
        "place->Store.save",
        "trace place to Store.save",
        "how is Store.save reached from place?",
    ]:
        assert await intent(index, question) == CallPath("place", "Store.save", question)


async def test_an_attachment_says_which_symbol_or_file_is_meant(index, root):
    picked = Attachment(root / "shop/store.py", (17, 17), "Cache.save", "symbol")
    file = Attachment(root / "shop/orders.py", None)
    for question, attachments, expected in [
        ("Who calls @save?", [picked, file], "Cache.save"),
        ("who calls save", [Attachment(picked.file, (11, 13))], "DiskStore.save"),
        ("who calls this?", [file, picked], "Cache.save"),
        ("What does this file do?", [file], "orders.py"),
        ("what does this do", [file], "orders.py"),
        ("who imports this file?", [picked], "store.py"),
        ("who calls encode?", [file, picked], "encode"),
    ]:
        assert (await intent(index, question, *attachments)).target.qualified == expected, question
    assert await intent(index, "What is this project?", file) == Overview()


async def test_a_name_that_is_not_one_symbol(index_of):
    index = index_of(
        {
            "app.py": "# pool_size is read once\ndef connect(conf):\n    return conf.pool_size\n",
            "app.yaml": "pool_size: 4\n",
            "shapes.py": "".join(f"class S{n}:\n    def area(self): ...\n" for n in range(5)),
        }
    )
    questions = ["where is pool_size used?", "who calls area?", "who calls S1.aera", "who calls it"]
    assert "\n".join([await ask(index, question) for question in questions]) == snapshot("""\
## Where it is written
No declaration of `pool_size` was found in the files that are parsed. Its text is on 3 lines.

- `connect` `app.py:3`: `return conf.pool_size`
- `app.yaml:1`: `pool_size: 4`

**Named in comments and documents**

- `app.py:1`: `# pool_size is read once`

## Declarations
That may be any of 5 symbols. To pick one, ask with its place.

- `S0.area` `shapes.py:2`: `def area(self): ...`
- `S1.area` `shapes.py:4`: `def area(self): ...`
- `S2.area` `shapes.py:6`: `def area(self): ...`
- `S3.area` `shapes.py:8`: `def area(self): ...`
- `S4.area` `shapes.py:10`: `def area(self): ...`

## Search
Nothing in this workspace declares or mentions `S1.aera`.

**Did you mean one of these?**

- `S1.area` `shapes.py:4`: `def area(self): ...`

## Search
Name the symbol. With no model, each question stands alone.
""")


async def test_plain_words_may_mean_a_class_and_its_instance(index_of):
    index = index_of({"a.py": "class PagePool: ...\npage_pool = PagePool()\n"})
    assert await titles(index, "who uses the page pool?") == [
        "Uses: page_pool in a.py",
        "Uses: PagePool in a.py",
    ]


async def test_a_dotted_name_that_nothing_declares(index):
    guessed = await ask(index, "who calls the_front_door.receive")
    assert "Did you mean" in guessed
    assert "`Gateway.receive`" in guessed
    assert await ask(index, "who calls Order::getName") == snapshot(
        """\
## Search
Nothing in this workspace declares or mentions `Order::getName`.
"""
    )


async def test_files_that_share_a_name(index_of):
    index = index_of({"a/base.py": "", "b/base.py": ""})
    assert await titles(index, "who imports base.py") == [
        "Uses: base.py in a/base.py",
        "Uses: base.py in b/base.py",
    ]


async def test_a_method_of_one_variable_is_not_that_of_all(index_of):
    source = (
        "class S:\n    def send(self): ...\nsaved = S()\nlost = S()\nsaved.send()\nlost.send()\n"
    )
    told = await ask(index_of({"a.py": source}), "who calls saved.send")
    assert "`a.py:5`" in told
    assert "`a.py:6`" not in told


async def test_a_question_may_name_several_symbols(index):
    assert await titles(index, "callers of Cache.save and Gateway.receive") == [
        "Callers: Cache.save in shop/store.py",
        "Callers: Gateway.receive in shop/web.py",
    ]


async def test_the_word_all_gets_every_list_whole(index_of):
    files = {f"m{n}.py": "def run_it(): ...\n" for n in range(14)}
    calls = "".join(f"    outside{n}()\n" for n in range(22))
    index = index_of({**files, "a.py": f"def go_on():\n{calls}"})
    brief = await ask(index, "who calls run_it?")
    assert (brief.count("def run_it"), 'the word "all"' in brief) == (12, True)
    assert (await ask(index, "all callers of run_it")).count("def run_it") == 14
    assert "`outside21`" not in await ask(index, "callees of go_on")
    assert "`outside21`" in await ask(index, "all callees of go_on")


async def test_a_member_may_be_named_beside_its_class_or_file(index):
    for question, expected in {
        "who calls save on DiskStore?": "DiskStore.save",
        "is `save()` in `Cache` dead?": "Cache.save",
        "who calls the receive method of the Gateway class?": "Gateway.receive",
        "who calls encode in test_store.py?": "encode",
        "find callers of DiskStore": "DiskStore",
    }.items():
        asked = await intent(index, question)
        assert (asked.target.qualified, asked.aspects[0]) == (expected, "uses"), question


def test_a_mark_that_ends_a_declared_name_is_part_of_it():
    source = "class Story\n  def save; end\n  def save!; end\n  def stale?; end\nend"
    with store_of({"story.rb": source}) as store:
        for question, name in {
            "who calls save!": "save!",
            "who calls Story#save!?": "save!",
            "who calls save?": "save",
            "who calls stale?": "stale?",
            "where is stale? used": "stale?",
        }.items():
            assert interpret(Snapshot(store, None), question).target.name == name, question
