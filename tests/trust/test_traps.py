"""Traps that spoil a whole repository, and so cannot share the hostile one."""

import os

import pytest

from outrider.agent.catalogue import MAX_WORKSPACE_PERSONAS, Catalogue
from outrider.base.errors import OutriderError
from outrider.workspace.git import NoHistory
from outrider.workspace.history import line_history
from tests.trees import git, write_tree
from tests.trust.hostile import assert_plain, persona


@pytest.mark.parametrize(
    "name", ["packed-refs", "shallow", "info/grafts", "objects/info/alternates"]
)
async def test_git_does_not_quote_a_secret_that_its_files_link_to(workspace_of, root, name):
    workspace = workspace_of({"a.py": "one\n", "../secret": "TOKEN=CANARY\n"})
    git(root, "init")
    git(root, "add", ".")
    git(root, "commit", "-m", "One")
    (root / ".git" / name).symlink_to(root.parent / "secret")
    try:
        said = repr(await line_history(workspace, workspace.read("a.py"), 1, 1, 5))
    except NoHistory as error:
        said = str(error)
    assert_plain(said)


@pytest.mark.timeout(20, method="thread")  # a signal cannot interrupt the walker
@pytest.mark.parametrize(
    "name", [".gitignore", "a/b/.gitignore", "node_modules/.gitignore", ".git/info/exclude"]
)
def test_an_ignore_file_that_never_ends_is_refused(workspace_of, root, name):
    workspace = workspace_of({"a/b/c.py": "", "node_modules/d.js": "", ".git/info/e": ""})
    os.mkfifo(root.parent / "pipe")
    (root / name).symlink_to(root.parent / "pipe")
    with pytest.raises(OutriderError, match=f"{name} is not an ordinary file"):
        workspace.paths()


@pytest.mark.timeout(20, method="thread")
@pytest.mark.parametrize("name", ["linked/commondir", "common/info/exclude"])
def test_so_is_one_that_a_git_file_leads_to(workspace_of, root, name):
    tree = {"linked/commondir": "../common\n", "common/info/exclude": ""}
    workspace = workspace_of({"lib/.git": f"gitdir: {root.parent}/linked\n"})
    write_tree(root.parent, tree)
    (root.parent / name).unlink()
    os.mkfifo(root.parent / name)
    with pytest.raises(OutriderError, match=f"{name} is not an ordinary file"):
        workspace.paths()


def test_a_linked_ignore_file_still_holds(workspace_of, root):
    workspace = workspace_of({"../rules": "b.py\n", "a.py": "", "b.py": ""})
    (root / ".gitignore").symlink_to(root.parent / "rules")
    assert workspace.paths() == ["a.py"]


def bomb(level):
    rows = (f"a{n}: &a{n} " + level.format(",".join([f"*a{n - 1}"] * 9)) for n in range(1, 10))
    return "\n".join(["a0: &a0 {k: v}", *rows, "tools: *a9"])


@pytest.mark.parametrize(
    "fields",
    [
        bomb("[{}]"),
        bomb("{{<<: [{}]}}"),
        "tools: " + "[" * 900,
        "tools:\n" + "- " * 450,
        "tools: &a [*a]",
        "tools: !!bool x",
        "#" * 5_000,
    ],
    ids=["aliases", "merges", "brackets", "dashes", "loop", "tag", "long"],
)
def test_a_yaml_bomb_is_a_bad_persona(workspace_of, fields):
    catalogue = Catalogue(workspace_of({".outrider/agents/bomb.md": persona(fields)}))
    with pytest.raises(
        OutriderError, match=r"^Bad persona file .outrider/agents/bomb.md: .{1,300}$"
    ):
        catalogue.main("bomb")


def test_a_workspace_cannot_flood_the_list_of_personas(workspace_of, root):
    names = ["\x1b[2J", "<b>", *(f"p{number}" for number in range(50))]
    write_tree(root, {f".outrider/agents/{name}.md": persona("tools: []") for name in names})
    personas, problems = Catalogue(workspace_of({})).load()
    assert len(personas.keys() & names) == MAX_WORKSPACE_PERSONAS == len(names) - len(problems)
    assert "<b>" not in personas
    assert_plain("".join([*personas, *problems]))
