import pytest
from inline_snapshot import snapshot
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from tests.model_server import Call, Fault, Hang, ModelServer
from tests.scripted import is_main
from tests.trees import write_tree


async def actions(editor, document, start=(0, 0), end=None):
    place = lsp.Range(lsp.Position(*start), lsp.Position(*(end or start)))
    params = lsp.CodeActionParams(document, place, lsp.CodeActionContext([]))
    return {it.title: it for it in await editor.client.text_document_code_action_async(params)}


def choose(editor, action, **more):
    return editor.command(action.command.removeprefix("outrider."), action.arguments[0] | more)


async def test_a_selection_is_more_than_a_block_cursor(open_editor, shop):
    editor = await open_editor(shop)
    cart = editor.open("shop/cart.py")
    for cursor in [((7, 8), (7, 8)), ((7, 8), (7, 9)), ((7, 20), (8, 0))]:
        assert list(await actions(editor, cart, *cursor)) == ["Explore this symbol"]
    offered = await actions(editor, cart, (7, 0), (10, 0))
    run = await choose(editor, offered["Ask about this selection"], wait=True)
    assert (run["title"], run["status"]) == ("Explain shop/cart.py:8-10", "completed")
    assert "Cart.total" in run["answer"]


async def test_a_server_on_another_folder_continues_from_what_was_typed(open_editor, shop):
    first = await open_editor(shop)
    run = await first.command("ask", {"question": "cart total"})
    report = await first.report()
    typed = report.read_text() + "who calls charge?\n"
    (conversation,) = await first.command("conversations")

    stranger = write_tree(shop.parent / "stranger", {f"outrider/reports/{report.name}": typed})
    other = await open_editor(stranger)
    assert await actions(other, other.open(report)) == {}
    (action,) = (await actions(other, other.open(report, typed))).values()
    assert action.title == "Follow up: who calls charge?"
    later = await choose(other, action, wait=True)
    assert later["conversation"] == conversation["conversation"]
    assert later["run"] != run["run"]
    assert "shop/checkout.py:6" in later["answer"]

    copy = other.open(f"outrider/reports/{report.name}")
    unknown = other.open(report.with_name("planted.md"), typed)
    for document in (copy, unknown):
        assert await actions(other, document) == {}
        with pytest.raises(JsonRpcException, match="not one of Outrider's reports"):
            await choose(other, action, report=document.uri)
    moved = other.open(report, typed.replace(f"]: {shop.as_uri()}\n", f"]: {stranger.as_uri()}\n"))
    assert await actions(other, moved) == {}


async def test_stop_and_retry_are_offered_while_they_apply(open_editor, shop):
    hanging = True

    def script(request):
        if is_main(request):
            return "Done." if request.results else [Call("agent", prompts=["slow", "quick"])]
        if not request.results:
            return [Call("read", path="shop/cart.py")]
        return Hang() if hanging and request.prompt.startswith("slow") else "At shop/cart.py:8."

    with ModelServer(script) as model:
        options = {"childProgress": False, "listCitations": True}
        editor = await open_editor(shop, model=model, options=options)
        cart = editor.open("shop/cart.py")
        await editor.command("ask", "Why?")
        await editor.until(
            lambda: any("1/2 done · slow: " in bar[-1].message for _, bar in editor.bars().values())
        )
        offered = await actions(editor, cart)
        assert list(offered) == ["Explore this symbol", "Stop: Why?", "Stop child 1: slow"]
        await choose(editor, offered["Stop child 1: slow"])
        report = editor.open(await editor.report())
        ((_, bar),) = editor.bars().values()
        await editor.until(lambda: bar[-1].kind == "end")
        assert bar[-1].message.startswith("Partial · 1/2 done · 1 unfinished · Why? · ")

        params = lsp.ReferenceParams(lsp.ReferenceContext(True), report, lsp.Position(0, 0))
        cited = await editor.client.text_document_references_async(params)
        assert (cart.uri, 7) in [(at.uri, at.range.start.line) for at in cited]

        offered = await actions(editor, report)
        assert list(offered) == ["Retry: Why?", "Retry child 1: slow"]
        hanging = False
        again = await choose(editor, offered["Retry child 1: slow"], wait=True)
        assert [(it["prompt"], it["status"]) for it in again["children"]] == [("slow", "completed")]
        assert list(await actions(editor, report)) == ["Retry: Why?"]
        assert list(await actions(editor, cart)) == ["Explore this symbol"]


async def test_a_run_that_left_no_report_is_retried_from_the_code(open_editor, shop):
    replies = iter([Fault(401), "Mended."])
    with ModelServer(lambda _: next(replies)) as model:
        editor = await open_editor(shop, model=model)
        await editor.command("ask", {"question": "Why?", "wait": True})
        offered = await actions(editor, editor.open("shop/cart.py"))
        assert (await choose(editor, offered["Retry: Why?"], wait=True))["answer"] == "Mended."


async def test_a_client_with_no_progress_or_show_document_is_told_in_messages(open_editor, shop):
    with ModelServer(lambda _: "It sums.") as model:
        editor = await open_editor(shop, model=model, profile=None)
        del editor.client.protocol.fm.features[lsp.WINDOW_SHOW_DOCUMENT]
        await editor.command("ask", "Why?")
        await editor.until(lambda: len(editor.client.messages) == 2)
    started, ready = (message.message for message in editor.client.messages)
    assert started == snapshot("Outrider: Working on: Why?")
    assert ready.startswith("Outrider: The report is ready: /")
    assert ready.endswith(".md\nIt sums.")
    assert [line.message for line in editor.client.log_messages] == ["It sums."]
