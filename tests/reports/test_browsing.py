import asyncio
import threading

import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.citations.shown import Shown
from outrider.index.index import Index
from outrider.reports import browsing, matches
from tests.trees import SHOP


async def grep(workspace, pattern, scope="", shown=None, **options):
    asked = matches.Grep(pattern, scope, **options)
    return await matches.grep(Index(workspace), Shown() if shown is None else shown, asked)


async def test_a_long_read_says_how_to_go_on_and_records_only_what_it_showed(workspace_of):
    shown = Shown()
    result = await browsing.read(workspace_of({"a.txt": "x\n" * 1000}), shown, "a.txt", 11, None)
    assert result.startswith("a.txt:11-310 (of 1000)\n11\tx\n")
    assert result.endswith("310\tx\n[Read on with start=311.]")
    assert shown.text_of("a.txt", 11, 310)
    assert not shown.text_of("a.txt", 310, 311)


@pytest.mark.parametrize(
    ("pattern", "paths"),
    [
        ("*.ts", "a.ts src/[id]/b.ts"),
        ("src/**/*.{ts,tsx}", "src/[id]/b.ts src/c.tsx"),
        ("src/*.ts?", "src/c.tsx"),
        ("./src/", "src/[id]/b.ts src/c.tsx"),
        ("src/[id]/b.ts", "src/[id]/b.ts"),
        ("[!b].ts", "a.ts"),
        ("src/[id]/**/*.ts", "src/[id]/b.ts"),
        ("**/[id]/*", "src/[id]/b.ts"),
        (r"src/\[id\]/*", "src/[id]/b.ts"),
        ("src/[[]id[]]/*", "src/[id]/b.ts"),
    ],
)
def test_glob(workspace_of, pattern, paths):
    workspace = workspace_of(dict.fromkeys(["a.ts", "src/[id]/b.ts", "src/c.tsx"], ""))
    assert browsing.glob(workspace, pattern).split() == paths.split()


async def test_grep(workspace_of):
    workspace = workspace_of(SHOP)
    assert await grep(workspace, r"total\(") == snapshot("""\
Searched 2 files. Cite as `grep /total\\(/ in **: 2 lines`.
shop/cart.py
[in Cart.total, 8-10]
8: def total(self):
shop/checkout.py
[in checkout, 4-6]
6: return charge(cart.total())\
""")
    assert await grep(workspace, "^def charge", "shop", around=1) == snapshot("""\
Searched 2 files. Cite as `grep /^def charge/ in shop: 1 line`.
shop/checkout.py
[in charge, 9-10]
8-
9: def charge(amount):
10-     return f"charged {amount}"  # a remark that only a reader sees\
""")
    assert await grep(workspace, "hunter2") == snapshot(
        "No match in 2 files. Cite as `grep /hunter2/ in **: 0 lines`."
    )


async def test_grep_can_show_whole_symbols_in_a_folder_with_brackets(workspace_of):
    source = "x = 1\ndef f():\n    a = x\n    return a + x\n\ndef g(): ...\n"
    workspace = workspace_of({"[shop-id]/[[...all]]/a.py": source})
    assert await grep(workspace, "x", "[shop-id]/[[...all]]/*.py", whole=True) == snapshot("""\
Searched 1 file. Cite as `grep /x/ in [shop-id]/[[...all]]/*.py: 3 lines`.
[shop-id]/[[...all]]/a.py
[in x, 1-1]
1: x = 1
[in f, 2-4]
2- def f():
3:     a = x
4:     return a + x\
""")


async def test_grep_gives_all_that_is_asked_around_a_match_or_says_so(workspace_of):
    workspace = workspace_of({"a.txt": "words\n" * 5_000 + "x\n" + "words\n" * 5_000})
    assert (await grep(workspace, "x", around=40)).count("words") == 80
    result = await grep(workspace, "x", shown=(shown := Shown()), around=2_000)
    assert result.split("\n")[-1] == snapshot(
        "[There is room only for lines 4564-5437 of the 3001-7001 that you asked for. Use `read` for the rest.]"
    )
    assert len(result) < browsing.RESULT_CHARACTERS
    assert not shown.text_of("a.txt", 3_001, 3_001)


async def test_translations_fixtures_and_copies_come_last(workspace_of):
    last = ["a/dist/b.js", "a/fixtures/c.yml", "a/locales/de.yml", "a/lang/fr/auth.php"]
    workspace = workspace_of(dict.fromkeys([*last, "z/locales/load.py"], "x\n" * 60))
    assert (await grep(workspace, "x")).split("\n")[1:62:60] == ["z/locales/load.py", "60: x"]


async def test_read_takes_a_symbol_or_the_ending_of_a_path(workspace_of):
    source = "x = 1\n\n# Why.\ndef f():\n    return x\n"
    workspace = workspace_of({"a/b.py": source, "c.py": "def f(): ...\n"})
    assert await browsing.read_symbol(Index(workspace), Shown(), "f", Shown()) == snapshot("""\
a/b.py:3-5 (of 5)
3	# Why.
4	def f():
5	    return x

c.py:1-1 (of 1)
1	def f(): ...\
""")
    assert await browsing.read(workspace, Shown(), "b.py", 1, 1) == "a/b.py:1-1 (of 5)\n1\tx = 1"


async def test_grep_counts_what_it_leaves_out(workspace_of):
    shown = Shown()
    result = await grep(workspace_of({"a.txt": "x\n" * 100, "b.txt": "x x\n"}), "x", shown=shown)
    assert result.split("\n")[-2:] == snapshot(
        ["1: x x", "[41 lines not shown, most in a.txt (41). Narrow it, or skip=60.]"]
    )
    assert not shown.text_of("a.txt", 60, 60)


async def test_skip_reaches_every_match_once(workspace_of):
    workspace = workspace_of({"a.txt": "x\n" * 100, "b.txt": "x\n"})
    pages = [await grep(workspace, "x", skip=skip) for skip in (0, 60)]
    rows = [row for page in pages for row in page.split("\n") if row.endswith(": x")]
    assert sorted(int(row[:-3]) for row in rows) == [1, *range(1, 101)]


async def test_a_repeated_read_sends_only_what_is_new_or_changed(workspace_of, root):
    workspace, shown, earlier = workspace_of({"a.txt": "x\n" * 12}), Shown(), Shown()
    await browsing.read(workspace, shown, "a.txt", 1, 11, earlier)
    assert await browsing.read(workspace, shown, "a.txt", 1, 12, earlier) == snapshot("""\
a.txt:1-12 (of 12)
[Lines 1-11 are unchanged: see your earlier read.]
12	x\
""")
    workspace.set_buffer(root / "a.txt", "y\n" * 12)
    assert (await browsing.read(workspace, shown, "a.txt", 1, 12, earlier)).count("\ty") == 12


async def test_no_pattern_can_hang_the_search(workspace_of):
    workspace = workspace_of({"a" * 200: "a" * 100_000 + "!"})
    assert (await grep(workspace, "(a+)+$")).startswith("No match")
    assert browsing.glob(workspace, "*a" * 50 + "b").startswith("No file")


async def test_a_bad_pattern_says_why(workspace_of):
    with pytest.raises(OutriderError) as error:
        await grep(workspace_of(SHOP), "total(")
    assert str(error.value) == snapshot(
        "Bad pattern 'total(': missing ). Escape special characters with a backslash. Look-around and back-references are not available."
    )


async def test_a_cancelled_grep_reads_no_further(workspace_of, monkeypatch):
    workspace = workspace_of({f"{name}.py": "x = 1\n" for name in "abc"})
    loop, read, paths, go_on = asyncio.get_running_loop(), workspace.read, [], threading.Event()

    def read_and_cancel(path):
        paths.append(path)
        loop.call_soon_threadsafe(search.cancel)
        go_on.wait()
        return read(path)

    monkeypatch.setattr(workspace, "read", read_and_cancel)
    await asyncio.wait([search := asyncio.ensure_future(grep(workspace, "x"))])
    go_on.set()
    await loop.shutdown_default_executor()
    assert paths == ["a.py"]
