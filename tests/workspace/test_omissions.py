from inline_snapshot import snapshot

from tests.trees import git, write_tree

TREE = {
    ".gitignore": "# Output\nbuild/\n*.log\n!keep.log\n",
    ".outriderignore": "\nprivate/\n",
    ".git/info/exclude": "*.tmp\n",
    "app/.gitignore": "/gen.py\n",
    "big.py": "x" * 2_000_001,
    "logo.png": b"\0",
} | dict.fromkeys(["a.log", "keep.log", "a.tmp", "a.swp", "app/gen.py", "build/x/a.py"], "")
TREE |= dict.fromkeys(["private/b.py", "node_modules/c.js", ".env"], "")


def test_says_why_each_path_is_not_read(workspace_of, root, private_home):
    git(root, "init")
    write_tree(private_home, {"config/git/ignore": "*.swp"})
    workspace = workspace_of(TREE)
    found = {path: workspace.why_unread(path) for path in [*TREE, "app", "build", "gone", "../x"]}
    assert {
        path: at.reason.replace(str(private_home), "~") for path, at in found.items() if at
    } == snapshot(
        {
            ".git/info/exclude": "ignored by the built-in rule `.git`",
            "big.py": "larger than 2 MB",
            "logo.png": "a binary file",
            "a.log": "ignored by `*.log` (.gitignore:3)",
            "a.tmp": "ignored by `*.tmp` (.git/info/exclude:1)",
            "a.swp": "ignored by `*.swp` (~/config/git/ignore:1)",
            "app/gen.py": "ignored by `/gen.py` (app/.gitignore:1)",
            "build/x/a.py": "ignored by `build/` (.gitignore:2)",
            "private/b.py": "ignored by `private/` (.outriderignore:2)",
            "node_modules/c.js": "ignored by the built-in rule `node_modules`",
            ".env": "may hold secrets",
            "build": "ignored by `build/` (.gitignore:2)",
        }
    )
    assert [at.path for at in workspace.omissions()] == snapshot(
        [".env", "a.log", "a.swp", "a.tmp", "app/gen.py", "build/", "node_modules/", "private/b.py"]
    )


def test_names_a_rule_that_hides_everything(workspace_of):
    workspace = workspace_of({".gitignore": "/*\n", "shop/cart.py": ""})
    assert workspace.paths() == []
    assert {at.path: at.reason for at in workspace.omissions()} == {
        ".gitignore": "ignored by `/*` (.gitignore:1)",
        "shop/": "ignored by `/*` (.gitignore:1)",
    }
