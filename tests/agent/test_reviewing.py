"""A review of a diff that is too large to read goes through a sweep, whatever the reviewer does."""

import pytest

from outrider.reports import report
from tests.fanout.sweeping import asked, names
from tests.model_server import Call
from tests.scripted import is_main, scripted
from tests.trees import git, write_tree

COUNT = 36


def branch(root, padding):
    """A branch that adds `COUNT` functions. All but `add0` divide by zero."""
    write_tree(root, {"README.md": "Sums.\n"})
    for command in ["init -b main", "add .", "commit -m Start", "switch -c work"]:
        git(root, *command.split())
    body = f"    note = '{'x' * 300}'\n" * padding
    functions = (f"def add{n}(a):\n    a = a / {int(not n)}\n{body}\n" for n in range(COUNT))
    write_tree(root, {"sums.py": "".join(functions)})
    git(root, "add", ".")
    git(root, "commit", "-m", "Add")
    return root


def reviewer(*calls, skipping=()):
    """It makes some calls and then finds nothing, whatever it was told."""

    def script(request):
        if is_main(request):
            is_told = "too large to read" in request.prompt
            return "All is well." if request.results or is_told or not calls else list(calls)
        return "\n".join(
            f"{number}. {'yes: it divides by zero' if '/ 0' in code else 'no: fine'} `{place}`"
            for number, name, place, code in asked(request)
            if name not in skipping
        )

    return script


@pytest.mark.parametrize(
    "calls", [[Call("diff", base="main")] * 2, pytest.param([Call("diff")], marks=pytest.mark.slow)]
)
async def test_every_change_is_examined_once_and_every_fault_is_marked(tmp_path, calls):
    async with scripted(branch(tmp_path / "app", 3), reviewer(*calls)) as session:
        run = await session.ask("Review", agent="code-reviewer")
    assert sorted(names(session.children)) == sorted(f"add{n}" for n in range(COUNT))
    assert "36 items: 1 no, 35 yes." in session.main[-1].raw
    assert (run.status, len(run.sweeps), len(run.findings)) == ("completed", 1, COUNT - 1)
    last = run.findings[-1]
    assert (last.line, last.message) == (211, "add35: it divides by zero")


@pytest.mark.slow
async def test_a_change_that_was_not_examined_makes_the_review_partial(tmp_path):
    async with scripted(branch(tmp_path / "app", 3), reviewer(skipping={"add7"})) as session:
        run = await session.ask("Review", agent="code-reviewer")
    assert (run.status, run.answer) == ("partial", "All is well.")
    assert run.cause.startswith("Not every change was reviewed. 1 of 36 items got no verdict.")
    assert "`sums.py:43`][" in (page := report.document([run]))
    assert "| not examined |" in page


@pytest.mark.slow
@pytest.mark.parametrize(
    "limit", ["workspace.changes.MAX_FILES", "answers.sets.evidence.MAX_ITEMS"]
)
async def test_a_diff_past_a_limit_makes_the_review_partial(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(f"outrider.{limit}", 0)
    async with scripted(branch(tmp_path / "app", 3), reviewer()) as session:
        run = await session.ask("Review", agent="code-reviewer")
    assert run.status == "partial"
    assert "over 0 " in run.cause.lower()


@pytest.mark.slow
async def test_a_small_diff_is_read_by_the_reviewer_itself(tmp_path):
    async with scripted(
        branch(tmp_path / "app", 0), reviewer(Call("diff", base="main"))
    ) as session:
        run = await session.ask("Review", agent="code-reviewer")
    assert (run.status, run.sweeps) == ("completed", [])
    assert "def add35" in session.main[-1].results[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("prompt", "call", "swept"),
    [
        ("Review README.md", Call("diff", base="main"), 0),
        ("Review README.md", Call("diff"), 0),
        ("Review README.md", Call("sweep", question="Is it wrong?", over="changes:main"), 1),
        ("Review sums.py", Call("diff", base="main"), COUNT),
        ("Review", Call("diff", base="main"), COUNT + 1),
    ],
)
async def test_only_what_was_asked_about_is_swept(tmp_path, prompt, call, swept):
    write_tree(root := branch(tmp_path / "app", 3), {"README.md": "Quotients.\n"})
    async with scripted(root, reviewer(call)) as session:
        run = await session.ask(prompt, agent="code-reviewer")
    assert (run.status, len(run.items)) == ("completed", swept)
    assert ("sums.py" in session.main[-1].raw) == (swept >= COUNT)


async def test_the_limit_counts_only_the_files_asked_about(tmp_path, monkeypatch):
    monkeypatch.setattr("outrider.workspace.changes.MAX_FILES", 1)
    write_tree(root := branch(tmp_path / "app", 0), {"README.md": "Quotients.\n"})
    async with scripted(root, reviewer(Call("diff", base="main"))) as session:
        run = await session.ask("Review README.md", agent="code-reviewer")
    assert run.status == "completed"
    assert "Quotients." in session.main[-1].results[0]
