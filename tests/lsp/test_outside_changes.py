import asyncio
import shutil

from tests.trees import write_tree

CALL = "from shop.cart import Cart\nCart().total()\n"


async def test_two_editors_on_one_cache_follow_changes_made_outside(open_editor, shop):
    editors = await asyncio.gather(open_editor(shop), open_editor(shop))

    async def callers_become(*paths):
        for editor in editors:
            place = {"uri": editor.uri("shop/cart.py"), "position": {"line": 7, "character": 8}}
            found = None
            async with asyncio.timeout(30):
                while found != [editor.uri(path) for path in paths]:
                    answer = await editor.command("callers", place)
                    found = [at["uri"] for at in answer["confirmed"]]

    await callers_become("shop/checkout.py")
    write_tree(shop, {"new/deep/a.py": CALL})
    await callers_become("new/deep/a.py", "shop/checkout.py")
    write_tree(shop, {".gitignore": "checkout.py", "new/deep/b.py": CALL})
    await callers_become("new/deep/a.py", "new/deep/b.py")
    shutil.rmtree(shop / "new")
    await callers_become()
