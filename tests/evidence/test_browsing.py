import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.evidence import browsing
from outrider.evidence.shown import Shown
from tests.trees import SHOP


async def grep(workspace, pattern, scope="", around=0, shown=None):
    return await browsing.grep(
        workspace, Shown() if shown is None else shown, pattern, scope, False, around
    )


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
    ],
)
def test_glob(workspace_of, pattern, paths):
    workspace = workspace_of(dict.fromkeys(["a.ts", "src/[id]/b.ts", "src/c.tsx"], ""))
    assert browsing.glob(workspace, pattern).split() == paths.split()


async def test_grep(workspace_of):
    workspace = workspace_of(SHOP)
    assert await grep(workspace, r"total\(") == snapshot("""\
shop/cart.py:8: def total(self):
shop/checkout.py:6: return charge(cart.total())\
""")
    assert await grep(workspace, "^def charge", "shop", around=1) == snapshot("""\
shop/checkout.py:8: \n\
shop/checkout.py:9: def charge(amount):
shop/checkout.py:10:     return f"charged {amount}"  # a remark that only a reader sees\
""")
    assert await grep(workspace, "hunter2") == snapshot("No match for 'hunter2' in 2 files.")


async def test_grep_counts_what_it_leaves_out(workspace_of):
    shown = Shown()
    result = await grep(workspace_of({"a.txt": "x\n" * 100, "b.txt": "x x\n"}), "x", shown=shown)
    assert result.split("\n")[-2:] == snapshot(
        ["b.txt:1: x x", "[70 matches not shown, most in a.txt (70). Narrow it down.]"]
    )
    assert not shown.text_of("a.txt", 31, 31)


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
