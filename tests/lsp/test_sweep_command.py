import pytest


@pytest.mark.slow
async def test_with_no_model_it_lists_the_items_as_data_and_as_a_report(open_editor, shop):
    editor = await open_editor(shop)
    asked = {"question": "Is it safe?", "over": "callers:charge"}
    [item] = (await editor.command("sweep", {**asked, "wait": True}))["items"]
    fields = [item[name] for name in ("path", "line", "name", "child", "verdict")]
    assert fields == ["shop/checkout.py", 6, "checkout", None, None]
    await editor.command("sweep", asked)
    assert "| `checkout` | [`shop/checkout.py:6`][1] |" in (await editor.report()).read_text()
