import pytest

from outrider.workspace.git import NoHistory, line_history
from tests.trees import git, write_tree


def commit(root, subject, tree):
    write_tree(root, tree)
    git(root, "add", ".")
    git(root, "commit", "-m", subject)


async def subjects(workspace, path, first, last):
    return [c.subject for c in await line_history(workspace, workspace.read(path), first, last, 5)]


async def test_follows_lines_that_an_unsaved_edit_moved(workspace_of, root):
    git(root, "init")
    commit(root, "Start", {"a b.py": "one\ntwo\n"})
    commit(root, "Change two", {"a b.py": "one\n2\n"})
    workspace = workspace_of({})
    workspace.set_buffer(root / "a b.py", "new\none\n2\n")
    assert await subjects(workspace, "a b.py", 1, 1) == []
    assert await subjects(workspace, "a b.py", 2, 2) == ["Start"]
    assert await subjects(workspace, "a b.py", 3, 3) == ["Change two", "Start"]


async def test_the_repository_cannot_start_a_program(workspace_of, root):
    git(root, "init")
    commit(root, "Start", {"a.py": "one\n", ".gitattributes": "* diff=x filter=x"})
    for setting in [
        "core.fsmonitor",
        "core.pager",
        "diff.external",
        "diff.x.textconv",
        "diff.x.command",
        "filter.x.smudge",
    ]:
        git(root, "config", setting, f"touch {root}/ran; cat")
    assert await subjects(workspace_of({}), "a.py", 1, 1) == ["Start"]
    assert not (root / "ran").exists()


async def test_says_why_there_is_no_history(workspace_of, root):
    workspace = workspace_of({"a.py": "one\n"})
    with pytest.raises(NoHistory, match="not in a git repository"):
        await subjects(workspace, "a.py", 1, 1)
    git(root, "init")
    with pytest.raises(NoHistory, match="not been committed"):
        await subjects(workspace, "a.py", 1, 1)
