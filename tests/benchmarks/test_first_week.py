import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.workspace.git import run_git
from tests.benchmarks.first_week.__main__ import main, parse
from tests.trees import git, write_tree

QUESTIONS = """
[[applications]]
repository = "some/shop"
commit = "{}"
set = "tuned"
questions = [
  {{ kind = "callers", text = "who calls pay?", lines = ["b.py:2"] }},
  {{ kind = "behaviour", text = "what is the zebra?", lines = ["b.py:2"] }},
]
"""


@pytest.fixture
def benchmark(tmp_path, no_workers):
    tree = {"a.py": "def pay(): ...\n", "b.py": "from a import pay\npay()  # at once\n"}
    (root := tmp_path / "some+shop").mkdir()
    write_tree(root, tree)
    git(root, "init")
    git(root, "commit", "--allow-empty", "-m", "Start")

    async def run(commit=None):
        commit = commit or run_git(root, "rev-parse", "HEAD").decode().strip()
        (file := tmp_path / "questions.toml").write_text(QUESTIONS.format(commit))
        await main(parse([str(tmp_path), f"--questions={file}"]))

    return run


async def test_scores_the_lines_that_each_way_shows(benchmark, capsys):
    await benchmark()
    assert [at.split(", median")[0] for at in capsys.readouterr().out.splitlines()] == snapshot(
        [
            "tuned, ask: 2 questions, lines shown 50.0%, complete 50.0%",
            "  behaviour 0%  callers 100%",
            "tuned, priming: 2 questions, lines shown 50.0%, complete 50.0%",
            "  behaviour 0%  callers 100%",
        ]
    )


async def test_refuses_a_checkout_of_another_commit(benchmark):
    with pytest.raises(OutriderError, match="Check out fffffff of some/shop"):
        await benchmark("fffffff")
