import asyncio
import shutil

import pytest

from tests.trees import git, write_tree

CALL = "from shop.cart import Cart\nCart().total()\n"


@pytest.mark.slow
async def test_the_first_answer_after_a_change_outside_is_right_in_two_editors(open_editor, shop):
    editors = await asyncio.gather(open_editor(shop), open_editor(shop))

    async def callers_are(*paths):
        for editor in editors:
            place = {"uri": editor.uri("shop/cart.py"), "position": {"line": 7, "character": 8}}
            answer = await editor.command("callers", place)
            assert [at["uri"] for at in answer["confirmed"]] == list(map(editor.uri, paths))

    git(shop, "init", "-b", "main")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Start")
    await callers_are("shop/checkout.py")
    git(
        write_tree(shop, {"shop/checkout.py": "", "shop/other.py": CALL}), "checkout", "-b", "other"
    )
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Move the call")
    for branch, caller in [("other", "shop/other.py"), ("main", "shop/checkout.py")] * 2:
        git(shop, "checkout", branch)
        await callers_are(caller)
    shutil.rmtree(shop / ".git")
    write_tree(shop, {"new/deep/a.py": CALL})
    await callers_are("new/deep/a.py", "shop/checkout.py")
    write_tree(shop, {".gitignore": "checkout.py", "new/deep/b.py": CALL})
    await callers_are("new/deep/a.py", "new/deep/b.py")
    shutil.rmtree(shop / "new")
    await callers_are()
