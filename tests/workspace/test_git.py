import pytest

from outrider.workspace import editing
from outrider.workspace.git import NoHistory
from outrider.workspace.history import introduction, line_history
from tests.trees import git, write_tree


def commit(root, subject, tree):
    write_tree(root, tree)
    git(root, "add", ".")
    git(root, "commit", "-m", subject)


async def subjects(workspace, path, first, last):
    history = await line_history(workspace, workspace.read(path), first, last, 5)
    return [commit.subject for commit in history.commits]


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
    assert await introducer(workspace_of({}), "a.py", "one") == "Start"
    assert not (root / "ran").exists()


async def test_says_why_there_is_no_history(workspace_of, root):
    workspace = workspace_of({"a.py": "one\n"})
    with pytest.raises(NoHistory, match="not in a git repository"):
        await subjects(workspace, "a.py", 1, 1)
    git(root, "init")
    with pytest.raises(NoHistory, match="not been committed"):
        await subjects(workspace, "a.py", 1, 1)


async def introducer(workspace, path, string):
    found = await introduction(workspace, workspace.read(path), string)
    return found and found.subject


async def test_follows_a_rename(workspace_of, root):
    git(root, "init")
    commit(root, "Start", {"src/old.py": "one\ntwo\n"})
    commit(root, "Add a flag", {"src/old.py": "one\ntwo\n--all\n"})
    git(root, "mv", "src/old.py", "src/[n]ew.py")
    commit(root, "Rename", {})
    workspace = workspace_of({})
    assert await introducer(workspace, "src/[n]ew.py", "--all") == "Add a flag"
    assert await subjects(workspace, "src/[n]ew.py", 3, 3) == ["Add a flag"]


@pytest.mark.parametrize("hidden", [".env", "private/notes.py"])
async def test_a_past_under_a_hidden_name_stays_hidden(workspace_of, root, hidden):
    git(root, "init")
    commit(root, "Add the token", {hidden: "one\ntwo\n", ".outriderignore": "private/\n"})
    git(root, "mv", hidden, "open.py")
    commit(root, "Publish", {})
    workspace = workspace_of({})
    assert await introducer(workspace, "open.py", "two") == "Publish"
    assert await subjects(workspace, "open.py", 1, 2) == ["Publish"]


async def test_a_guess_at_removed_or_masked_text_is_not_confirmed(workspace_of, root):
    key = f"-----BEGIN PRIVATE KEY-----\n{'Ab1' * 20}\n-----END PRIVATE KEY-----\n"
    git(root, "init")
    commit(root, "Start", {"a.py": f"hunter2\n{key}"})
    commit(root, "Remove", {"a.py": key})
    assert await introducer(workspace_of({}), "a.py", "hunter2") is None
    assert await introducer(workspace_of({}), "a.py", "Ab1Ab1") is None


async def test_history_and_edits_keep_to_a_files_encoding(workspace_of, root):
    git(root, "init")
    commit(root, "Start", {"a.py": "# 合計を計算する\n".encode("cp932")})
    commit(root, "Add", {"a.py": "# 合計を計算する\n# 注文を表示する\n".encode("cp932")})
    workspace = workspace_of({})
    assert await subjects(workspace, "a.py", 1, 1) == ["Start"]
    assert await introducer(workspace, "a.py", "注文") == "Add"
    edit = editing.replacing(workspace.read("a.py"), "注文", "価格")
    editing.write(workspace, editing.planned(workspace, edit))
    assert (root / "a.py").read_bytes() == "# 合計を計算する\n# 価格を表示する\n".encode("cp932")
