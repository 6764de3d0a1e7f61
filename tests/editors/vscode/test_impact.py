"""What a branch affects, from the Source Control view."""

import pytest
from playwright.sync_api import expect

from tests.editors.vscode.story import answer
from tests.trees import SHOP, git, write_tree

pytestmark = [pytest.mark.editor, pytest.mark.timeout(300)]


def test_source_control_shows_a_caller_that_was_left_behind(vscode, story, tmp_path):
    root = write_tree(tmp_path / "shop", SHOP)
    for command in ("init -qb main", "add shop", "commit -qm First", "checkout -qb work"):
        git(root, *command.split())
    cart = root / "shop" / "cart.py"
    cart.write_text(cart.read_text().replace("total(self)", "total(self, tax)"))
    settings = {"git.enabled": True, "workbench.view.alwaysShowHeaderActions": True}
    with vscode.open(root, story.settings | settings) as window:
        window.page.get_by_role("tab", name="Source Control").click()
        window.page.get_by_role("button", name="What Does My Branch Affect?").click()
        expect(answer(window)).to_contain_text("Cart.total no longer takes these arguments")
        assert not story.main
