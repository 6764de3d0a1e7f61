import random

import pytest
from markdown_it import MarkdownIt

from outrider.citations import inert
from outrider.citations.check import check
from outrider.citations.shown import Shown
from outrider.reports.links import linked, links

PATHS = [
    "pkg/cart.py",
    "pkg/__init__.py",
    "my app/[id].tsx",
    "Makefile",
    "a/util.py",
    "b/util.py",
    "pkg/main.py",
    "app/(shop)/[...slug]/show.html.erb",
]


@pytest.fixture
def checked(workspace_of):
    """Checks text whose author was shown lines 2 to 5 of each of PATHS, and 7 to 8 of one."""
    lines = "".join(f"line {number}\n" for number in range(1, 9)) + "# see old.py:7\n"
    workspace, shown = workspace_of(dict.fromkeys([*PATHS, "main.py"], lines)), Shown()
    for path in PATHS:
        shown.lines(workspace.read(path), 2, 5)
    shown.lines(workspace.read("a/util.py"), 7, 8)
    return lambda markdown: check(markdown, shown, workspace)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("See pkg/cart.py:2.", "See `pkg/cart.py:2`."),
        ("`pkg/cart.py:2-5`", "`pkg/cart.py:2-5`"),
        ("pkg/cart.py:L2–L3", "`pkg/cart.py:2-3`"),
        ("pkg/cart.py:2:14", "`pkg/cart.py:2`"),
        ("(./pkg/cart.py:2, 8)", "(`pkg/cart.py:2`, `pkg/cart.py:8` (not read))"),
        ("pkg/cart.py:2, 8 times", "`pkg/cart.py:2`, 8 times"),
        ("[the cart](pkg/cart.py#L2)", "the cart (`pkg/cart.py:2`)"),
        ("[pkg/cart.py:2](https://example.com)", "`pkg/cart.py:2`"),
        ("**cart.py:3**", "**`pkg/cart.py:3`**"),
        ("见pkg/cart.py:3。", "见`pkg/cart.py:3`。"),
        ("pkg/__init__.py:2", "`pkg/__init__.py:2`"),
        ("in my app/[id].tsx:2", "in `my app/[id].tsx:2`"),
        ("`pkg/cart.py`:2 and **up.py**:9", "`pkg/cart.py:2` and `up.py:9` (not read)"),
        ("`up.py` (lines 1-3), cart.py line 2", "`up.py:1-3` (not read), `pkg/cart.py:2`"),
        ("`up.py: 9`, but up.py: 9 callers", "`up.py:9` (not read), but up.py: 9 callers"),
        (
            "`{Color.RED:1}` `FROM a/python:3.11` req/s:100",
            "`{Color.RED:1}` `FROM a/python:3.11` req/s:100",
        ),
        ("show.html.erb:2", "`app/(shop)/[...slug]/show.html.erb:2`"),
        ("`[...slug]/show.html.erb:2`", "`app/(shop)/[...slug]/show.html.erb:2`"),
        ("`.../cart.py:2` `…/cart.py:3`", "`pkg/cart.py:2` `pkg/cart.py:3`"),
        (
            "`cart.py:2`, `:3-4` (:8)",
            "`pkg/cart.py:2`, `pkg/cart.py:3-4` (`pkg/cart.py:8` (not read))",
        ),
        ("`cart.py` adds. See lines 3-4.", "`cart.py` adds. See `pkg/cart.py:3-4`."),
        ("cart.py:2\n\nLines 7-8 add", "`pkg/cart.py:2`\n\n`pkg/cart.py:7-8` (not read) add"),
        (
            "up.py:1, then lines 2 and 4 of `cart.py`",
            "`up.py:1` (not read), then `pkg/cart.py:2`, `pkg/cart.py:4`",
        ),
        ("It adds in lines 3-4.", "It adds in lines 3-4 (not read)."),
        ("cart.py:2 binds `:8080`, `x[a, :2]`", "`pkg/cart.py:2` binds `:8080`, `x[a, :2]`"),
        ("cart.py:2 is line 7 of the output", "`pkg/cart.py:2` is line 7 of the output"),
        ("a/util.py:3-8", "`a/util.py:3-5`, `a/util.py:7-8`"),
        ("Makefile:2", "`Makefile:2`"),
        ("pkg/cart.py:2-6", "`pkg/cart.py:2-6` (not read)"),
        ("pkg/cart.py:5-2", "`pkg/cart.py:5-2` (not read)"),
        ("made/up.py:1", "`made/up.py:1` (not read)"),
        ("other/pkg/cart.py:2", "`other/pkg/cart.py:2` (not read)"),
        ("util.py:2", "`util.py:2` (not read)"),  # it fits two files
        ("util.py:7, :3", "`a/util.py:7`, `a/util.py:3`"),  # only one was shown at line 7
        ("`.../util.py:3-8`", "`a/util.py:3-5`, `a/util.py:7-8`"),
        ("`util.py` adds, in lines 7-8.", "`util.py` adds, in `a/util.py:7-8`."),
        ("util.py:6", "`util.py:6` (not read)"),
        ("cart.py lines 2 to 4 add", "`pkg/cart.py:2-4` add"),
        ("`cart.py` (lines 2 through 8)", "`pkg/cart.py:2-8` (not read)"),
        ("Lines 2 to 3 and 4 to 5 of `cart.py`", "`pkg/cart.py:2-3`, `pkg/cart.py:4-5`"),
        ("cart.py from line 2 to 4, line 3 to line 5", "`pkg/cart.py:2-4`, `pkg/cart.py:3-5`"),
        ("`cart.py:2 to 4`, lines 3 - 5 add", "`pkg/cart.py:2-4`, `pkg/cart.py:3-5` add"),
        ("cart.py:2‑4", "`pkg/cart.py:2-4`"),  # a hyphen that does not break
        ("Set cart.py:2 to 30, line 3 to 40.", "Set `pkg/cart.py:2` to 30, `pkg/cart.py:3` to 40."),
        ("main.py:2", "`main.py:2` (not read)"),  # a file of its own, which was not shown
        ("`up.py:1` (not read)", "`up.py:1` (not read)"),
        ("```\nf()  # up.py:1\n```", "```\nf()  # up.py:1 (not read)\n```"),
        ("```\n# see old.py:7\n```", "```\n# see old.py:7\n```"),  # quoted from the file
        (
            "At 10:30 on http://example.com:80, 127.0.0.1:80, `x[a.b:2]`",
            "At 10:30 on http://example.com:80, 127.0.0.1:80, `x[a.b:2]`",
        ),
    ],
)
def test_marks_citations(checked, written, expected):
    assert checked(written).markdown == expected


def test_the_excerpt_is_cut_from_the_text_that_was_shown(checked, root):
    (root / "pkg/cart.py").write_text("changed\n" * 9)
    read, unread = checked("pkg/cart.py:2-3 and pkg/cart.py:8").citations
    assert (read.verified, read.excerpt) == (True, "line 2\nline 3")
    assert (unread.verified, unread.excerpt, unread.uri) == (False, None, None)


def test_only_read_citations_become_links(checked, root):
    result = checked(
        "Look!`my app/[id].tsx:2-3` and up.py:1\n\n```\n[`up.py:1`][2]\n\n[2]: file:///etc/passwd#L1\n```"
    )
    (link,) = links(linked(result.markdown, result.citations))
    assert (link.uri, link.line, link.end_line) == ((root / "my app/[id].tsx").as_uri(), 2, 3)


def test_nothing_active_survives_whatever_is_written(checked):
    pieces = [
        *[
            "<script>x</script>",
            "<img src=x>",
            "<!--",
            "![a](http://x/y.png)",
            "[a](command:x)",
            "<http://x>",
        ],
        *[
            "[1]: http://x",
            "[1]",
            "&#27;",
            "&lt;b>",
            "\x1b[2J",
            "pkg/cart.py:2",
            "up.py:1",
            "a|b\n-|-\n",
        ],
        *[
            "`",
            "```",
            "~~~",
            "\n",
            "\n\n",
            "    ",
            "\\",
            "!",
            "[",
            "]",
            "(",
            ")",
            "<",
            ">",
            "|",
            "*",
            "- ",
            "# ",
            " ",
            "b",
        ],
    ]
    reader = MarkdownIt("commonmark").enable("table")
    reader.validateLink = lambda url: True
    generator = random.Random(1)
    for _ in range(1_500):
        written = "".join(generator.choices(pieces, k=generator.randint(1, 12)))
        result = checked(written)
        for markdown in (result.markdown, linked(result.markdown, result.citations)):
            assert "\x1b" not in markdown
            for token in (
                t for block in reader.parse(markdown) for t in [block, *(block.children or [])]
            ):
                assert token.type not in ("html_block", "html_inline", "image"), written
                assert token.attrs.get("href", "cart.py#L2").endswith("cart.py#L2"), written


def test_the_shared_parser_has_nothing_left_to_compile_when_threads_get_it(monkeypatch):
    inert._markdown.cache_clear()
    inert._markdown()
    monkeypatch.delattr("markdown_it.ruler.Ruler.__compile__")
    text = "> - *a* `b`\n\n| c |\n| -- |\n| d |"
    assert inert.render(inert.parse(text)) == text
