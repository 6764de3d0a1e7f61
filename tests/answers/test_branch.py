"""What a branch affects."""

import pytest
from inline_snapshot import snapshot

from outrider.answers.dispatch import answer
from outrider.answers.intent import Impact
from outrider.base.requests import Attachment, Request
from outrider.citations.shown import Shown
from outrider.index.changes.comparison import compare
from outrider.index.index import Index
from outrider.reports.briefing import PRIMING_CHARACTERS, prime
from outrider.service.reviewing import prime_review
from outrider.workspace.branches import usual_bases
from outrider.workspace.files import Workspace
from outrider.workspace.git import NoHistory
from tests.answers.checks import _report, ask, intent
from tests.trees import git, write_tree

BEFORE = """
    #- cart.py
    def total(prices):
        return sum(prices)

    def add_tax(amount):
        return amount * 1.2

    def old_rate():
        return 3

    def label():
        # A remark.
        return "cart"
    #- web.py
    from flask import Flask
    from cart import add_tax, total

    app = Flask(__name__)

    @app.post("/pay")
    def pay():
        return add_tax(total([1]))
    #- report.py
    import cart

    def report():
        return cart.old_rate()
    #- tests/test_cart.py
    from cart import total

    def test_total():
        assert total([1], 0) == 1
"""
AFTER = """
    #- cart.py
    def total(prices, discount):
        return sum(prices) - discount

    def with_tax(amount):
        return amount * 1.2

    def label():
        # Another remark.
        return "cart"
    #- notes.txt
    New, and not added.
"""


@pytest.fixture
async def branch(tmp_path):
    """Makes a branch off `main` that turns one tree into another, and gives its index."""
    opened = []

    def make(before, after, deleted=()):
        root = write_tree(tmp_path / "project", before)
        for command in ("init -qb main", "add .", "commit -qm First", "checkout -qb work"):
            git(root, *command.split())
        for path in deleted:
            (root / path).unlink()
        opened.append(Index(Workspace([write_tree(root, after)])))
        return opened[-1]

    yield make
    for index in opened:
        index.close()


async def test_the_report_covers_committed_new_and_unsaved_work(branch):
    index = branch(BEFORE, AFTER)
    root = index.workspace.file("")
    git(root, "commit", "-qam", "Second")
    unsaved = (root / "cart.py").read_text() + "\ndef unsaved(): ...\n"
    index.workspace.set_buffer(root / "cart.py", unsaved)
    assert _report(index, await answer(index, Impact())) == snapshot("""\
## Changes
2 files changed since the merge base with `main`. 4 symbols outside the tests: 1 removed, 1 renamed, 1 with other parameters, 1 added.

- `old_rate` (removed from `cart.py`)
- `with_tax` at `cart.py:4`: `def with_tax(amount):` (renamed from `add_tax`)
- `total` at `cart.py:1`: `def total(prices, discount):` (with other parameters)
- `unsaved` at `cart.py:11`: `def unsaved(): ...` (added)

## Left behind
**Broken**

- `report` `report.py:4`: `return cart.old_rate()` (`old_rate` is no longer there)
- `pay` `web.py:8`: `return add_tax(total([1]))` (`add_tax` is no longer there. Its new name is `with_tax`)
- `pay` `web.py:8`: `return add_tax(total([1]))` (`total` no longer takes these arguments)
- `web.py:2`: `from cart import add_tax, total` (`add_tax` is no longer there. Its new name is `with_tax`)

## Routes, jobs and screens
**1 route**

- `POST /pay` at `web.py:6`: `@app.post("/pay")` (reaches `with_tax`, `total`)

## Callers
**Unchanged**

- `pay` `web.py:8`: `return add_tax(total([1]))` (uses `total`)

## Tests to run
**1 file with tests that reach a change**

- `tests/test_cart.py:4`: `assert total([1], 0) == 1` (reaches `total`, in `test_total`)

## Reached by no test
No test was found that reaches 2 of 3. A test that drives a browser, or gets there through a framework, may still run them.

- `with_tax` at `cart.py:4`: `def with_tax(amount):`
- `unsaved` at `cart.py:11`: `def unsaved(): ...`

## Not followed
Changed, but in no symbol, so what reads them is not known: `notes.txt`.

Ignored, secret, binary and very large files are not compared. Nor are return types, or the senders of a route that is gone.
""")
    asked = Request("ask", ["Review it"])
    assert "no longer takes these" in await prime_review(index, asked, Shown(), 50_000)
    with pytest.raises(NoHistory, match="No branch or commit 'nowhere'"):
        await compare(index, "nowhere")


@pytest.mark.slow
def test_the_usual_base_is_the_trunk_that_the_branch_left_last(tmp_path):
    def base(*commands, words=()):
        for command in commands:
            git(tmp_path, *command.split())
        return usual_bases(Workspace([tmp_path]), words)[""]

    commit = "commit -qm Work --allow-empty"
    assert base("init -qb main", commit, "branch develop") == "HEAD"
    assert base("update-ref refs/remotes/origin/main HEAD", commit) == "origin/main"
    assert base("checkout -qb work", commit) == "main"
    assert base("branch -f develop", commit) == "develop"
    assert base("branch release", words={"work", "release"}) == "release"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after", "left"),
    [
        pytest.param(
            {
                "a.py": "def f(): ...\ndef g(): ...\n",
                "b.py": "from a import f\nf()\n",
                "c.py": "from a import g\ng()\n",
            },
            {
                "a.py": None,
                "d.py": "def f(): ...\ndef g(): ...\n",
                "c.py": "from d import g\ng()\n",
            },
            ["b.py:1 gone", "b.py:2 gone"],
            id="a moved file",
        ),
        pytest.param(
            {"a.py": "def dumps(x): ...\n", "b.py": "from a import dumps\ndumps(1)\n"},
            {"a.py": "", "b.py": "from json import dumps\ndumps(1)\n"},
            [],
            id="a library takes over",
        ),
        pytest.param(
            {
                "a.py": "class A:\n def m(s): ...\nclass B(A):\n def m(s): ...\n def n(s): ...\nB().m()\nB().n()\n"
            },
            {
                "a.py": "class A:\n def m(s): ...\nclass B(A):\n x = 1\nB().m()\nB().n()\ny = B().n()\n"
            },
            ["a.py:6 gone", "a.py:7 gone"],
            id="an override and a method",
        ),
        pytest.param(
            {
                "a.py": "class A:\n def __init__(s, a): ...\ndef f(a, b): ...\n",
                "b.py": "from a import *\nA(1)\nf(1, 2)\n",
            },
            {"a.py": "class A:\n def __init__(s, a, b): ...\ndef f(b, a): ...\n"},
            ["b.py:2 arguments", "b.py:3 shifted"],
            id="a constructor, and swapped parameters",
        ),
        pytest.param(
            {
                "a.go": "package p\nfunc F() {}\nfunc G() {}\n",
                "b.go": "package p\nfunc h() {\nF()\nG()\n}\n",
            },
            {"a.go": "package p\n", "c.go": "package p\nfunc G() {}\n"},
            ["b.go:3 gone"],
            id="a move within a package",
        ),
        pytest.param(
            {
                "A.java": "class A {\nvoid m() {}\nvoid m(int a) {}\n}\n",
                "B.java": "class B { void n(A a) {\na.m();\na.m(1);\n} }\n",
            },
            {"A.java": "class A {\nvoid m() {}\n}\n"},
            ["B.java:3 arguments"],
            id="an overload",
        ),
        pytest.param(
            {
                "A.java": "class A {\nvoid m(String a) {}\nvoid m(int a) {}\n}\n",
                "B.java": 'class B { void n(A a) {\na.m("");\na.m(1);\n} }\n',
            },
            {"A.java": "class A {\nvoid m(String a) {}\nvoid m(int a, int b) {}\n}\n"},
            ["B.java:3 overload"],
            id="another overload takes the call",
        ),
        pytest.param(
            {
                "a.py": "class A:\n def do_it(s, a): ...\n def run(s): ...\n",
                "b.py": "def f(x):\n x.do_it(1)\n x.do_it()\n x.run()\n",
            },
            {"a.py": "class A:\n def do_it(s): ...\n"},
            ["b.py:2 arguments", "b.py:4 common"],
            id="a receiver of unknown type",
        ),
        pytest.param(
            {"a.py": "class A:\n def do_it(s): ...\n", "b.py": "def f(x):\n x.do_it()\n"},
            {"a.py": "class A:\n def do_it(s, a=1): ...\n"},
            [],
            id="a parameter with a default",
        ),
        pytest.param(
            {
                "a.ts": "export function f(a: number) {}\n",
                "b.js": "export function g(a) {}\ng(1)\n",
                "c.ts": "import { f as h } from './a'\nh(1)\n",
            },
            {
                "a.ts": "export function f(a: number, b: number) {}\n",
                "b.js": "export function g(a, b) {}\ng(1)\n",
            },
            ["b.js:2 loose", "c.ts:2 arguments"],
            id="scripts",
        ),
    ],
)
async def test_uses_left_behind(branch, before, after, left):
    written = {path: text for path, text in after.items() if text is not None}
    found = await compare(branch(before, written, after.keys() - written.keys()))
    every = found.stranded + found.doubtful
    assert sorted(f"{at.span.path}:{at.span.line} {at.fault}" for at in every) == left


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("what did I change?", Impact(diff="early")),
        ("Which files have I changed so far?", Impact(diff="early")),
        ("show me the diff", Impact(diff="early")),
        ("what changed since v1.2?", Impact("v1.2", diff="early")),
        ("what did I change in shop/web.py?", Impact(within=("shop/web.py",), diff="early")),
        ("review my uncommitted changes", Impact("HEAD", diff="early")),
        ("any bugs in the staged changes?", Impact("HEAD", diff="early")),
        ("what have we edited since the last commit?", Impact("HEAD", diff="early")),
        ("what does my change break?", Impact(diff="late")),
        ("what did I break?", Impact(diff="late")),
        ("What does my branch affect?", Impact(diff="late")),
        ("which tests should I run for my changes?", Impact(diff="late")),
        ("which routes does this PR touch since origin/main?", Impact("origin/main", diff="late")),
        ("does my branch affect `place`?", None),
        ("where is this branch parsed?", None),
        ("how are unsaved changes kept?", None),
        ("what changed the order?", None),
        ("what breaks if I change place?", None),
    ],
)
async def test_which_questions_are_about_the_changes(index, question, asked):
    found = await intent(index, question)
    assert (found if isinstance(found, Impact) else None) == asked


async def test_an_open_file_does_not_hide_the_changes_but_a_selection_does(index, root):
    question, file = "what does this branch affect?", root / "shop/web.py"
    assert isinstance(await intent(index, question, Attachment(file, None)), Impact)
    assert not isinstance(await intent(index, question, Attachment(file, (9, 10))), Impact)


@pytest.mark.parametrize(
    "question",
    ["what did I change?", "review my uncommitted changes", "what does my change break?"],
)
async def test_a_person_and_a_model_both_get_the_changed_lines(branch, question):
    index = branch(BEFORE, AFTER)
    for text in (await ask(index, question), await prime(index, question, shown := Shown())):
        assert "-\t    return sum(prices)\n+1\tdef total(prices, discount):" in text
        assert "no longer takes these arguments" in text
    assert shown.text_of("cart.py", 2, 2)


async def test_a_long_diff_is_cut_and_says_so(branch):
    index = branch({"a.py": ""}, {"a.py": f"print('{'x' * 90}')\n" * 99, "b.py": "b = 1\n"})
    text = await prime(index, "what did I change?", shown := Shown())
    assert "[The diff goes on. It has 2 files.]" in text
    assert len(text) <= PRIMING_CHARACTERS
    assert not shown.text_of("a.py", 99, 99)
