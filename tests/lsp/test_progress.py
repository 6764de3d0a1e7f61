"""Runs through the real OpenAI client, against a scripted server."""

import asyncio
import contextlib
import itertools
import threading

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcRequestCancelled

from tests.model_server import INPUT_TOKENS, Call, Fault, Hang, ModelServer
from tests.scripted import is_main


@pytest.fixture
def model():
    """Fans out two children. The slow one reads a file, and reports once it is released."""

    def script(request):
        if is_main(request):
            return (
                "It is at shop/cart.py:8."
                if request.results
                else [Call("agent", prompts=["slow", "quick"])]
            )
        if not request.results:
            return [Call("read", path="shop/cart.py")]
        if request.prompt.startswith("slow"):
            server.release.wait()
        return "See shop/cart.py:8."

    with ModelServer(script) as server:
        server.release = threading.Event()
        yield server
        server.release.set()


async def quick_child_ends(editor):
    await editor.until(
        lambda: (bar := editor.bars().get("Child 2: quick")) and bar[1][-1].kind == "end"
    )


async def test_cancelling_a_childs_token_stops_only_that_child(open_editor, shop, model):
    editor = await open_editor(shop, model=model, options={"events": True, "verbose": True})
    reply = editor.command("ask", {"question": "Why?", "wait": True})
    await quick_child_ends(editor)
    (live,) = (await editor.command("status"))["runs"]
    assert [child["status"] for child in live["children"]] == ["running", "completed"]

    token, _ = editor.bars()["Child 1: slow"]
    editor.client.window_work_done_progress_cancel(lsp.WorkDoneProgressCancelParams(token))
    run = await reply
    assert [child["status"] for child in run["children"]] == ["cancelled", "completed"]
    assert run["answer"] == "It is at `shop/cart.py:8`."
    assert run["usage"]["inputTokens"] == run["usage"]["requests"] * INPUT_TOKENS
    assert run["usage"]["cost"] is None
    assert [bar[-1].kind for _, bar in editor.bars().values()] == ["end"] * 3
    assert "[child 2] read shop/cart.py" in [line.message for line in editor.client.log_messages]
    assert {event.kind for event in editor.events} == {"run", "child", "tool", "toolEnd", "text"}
    assert "".join(e.text for e in editor.events if e.kind == "text") == "It is at shop/cart.py:8."


async def test_cancelling_the_request_stops_the_run(open_editor, shop, model):
    editor = await open_editor(shop, model=model)
    params = lsp.ExecuteCommandParams("outrider.ask", [{"question": "Why?", "wait": True}])
    protocol = editor.client.protocol
    reply = asyncio.ensure_future(
        protocol.send_request_async(lsp.WORKSPACE_EXECUTE_COMMAND, params, "asking")
    )
    await quick_child_ends(editor)
    editor.client.cancel_request(lsp.CancelParams("asking"))
    with pytest.raises(JsonRpcRequestCancelled):
        await reply
    await editor.until(lambda: editor.bars()["Outrider: Why?"][1][-1].kind == "end")
    assert (await editor.command("status"))["runs"] == []
    assert not editor.events


async def test_pause_resume_and_cancel_keep_finished_work(open_editor, shop, model):
    editor = await open_editor(shop, model=model)
    await editor.command("pause")
    await editor.command("ask", "Why?")
    await editor.until(lambda: "Child 2: quick" in editor.bars())
    assert len(model.requests) == 1
    await editor.command("resume", {})
    await quick_child_ends(editor)
    await editor.command("cancel", {})
    text = (await editor.report()).read_text()
    assert "> **Cancelled.** Stopped by the user." in text
    assert "### quick\n\nSee [`shop/cart.py:8`][" in text


async def test_a_refused_key_is_one_message_however_many_children_met_it(open_editor, shop):
    with ModelServer(lambda _: Fault(401, "[Fix it](command:evil)")) as model:
        editor = await open_editor(shop, model=model, api_key="sesame")
        await editor.command("explore", {"prompts": ["a", "b", "c"]})
        (shown,) = await editor.until(lambda: editor.client.messages)
    assert shown.message.count("refused the key") == 1
    assert "](" not in shown.message


async def test_the_editors_options_cannot_name_a_model(open_editor, shop, model):
    editor = await open_editor(shop, options={"model": "openai-chat:x", "base_url": model.url})
    run = await asyncio.wait_for(editor.command("ask", {"question": "cart", "wait": True}), 60)
    assert (run["status"], run["model"], model.requests) == ("completed", None, [])


async def test_a_stop_or_a_fault_at_any_request_gets_one_reply_and_ends_every_bar(
    open_editor, shop
):
    loop, replies, names = asyncio.get_running_loop(), [], []

    def script(request):
        if len(model.requests) == last and how == "fault":
            return Fault(400)
        if len(model.requests) == last:
            loop.call_soon_threadsafe(stops[how])
            return Hang()
        if is_main(request):
            return "Done." if request.results else [Call("agent", prompts=["a", "b"])]
        return "See shop/cart.py:8." if request.results else [Call("read", path="shop/cart.py")]

    stops = {
        "command": lambda: editor.command("cancel"),
        "request": lambda: editor.client.cancel_request(lsp.CancelParams(names[-1])),
    }
    with ModelServer(script) as model:
        editor = await open_editor(shop, model=model, max_parallel=1)
        protocol, handle = editor.client.protocol, editor.client.protocol.handle_message
        protocol.handle_message = lambda m: (replies.append(getattr(m, "id", None)), handle(m))
        for how, last in itertools.product([*stops, "fault"], range(1, 7)):
            model.requests.clear()
            names.append(f"{how} {last}")
            params = lsp.ExecuteCommandParams(
                "outrider.ask", [{"question": names[-1], "wait": True}]
            )
            with contextlib.suppress(JsonRpcRequestCancelled):
                run = await protocol.send_request_async(
                    lsp.WORKSPACE_EXECUTE_COMMAND, params, names[-1]
                )
                assert run["status"] != "completed"
                assert last < 4 or run["children"][0]["report"] == "See `shop/cart.py:8`."
            await editor.until(
                lambda: all(bar and bar[-1].kind == "end" for bar in editor.reports().values())
            )
        assert (await editor.command("status"))["runs"] == []
    assert [reply for reply in replies if reply in names] == names
    bars = editor.reports().values()
    assert [sum(value.kind == "end" for value in bar) for bar in bars] == [1] * (18 + 2 * 15)
