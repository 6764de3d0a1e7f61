import asyncio

import pytest
from pygls.exceptions import JsonRpcException


def offer(editor, script):
    """`script` is async, and gives the parts of a response."""

    async def respond(params):
        for part in await script(params):
            editor.client.protocol.notify("outrider/modelPart", {"id": params.id, "part": part})
        return {"inputTokens": 10, "outputTokens": 2, "window": 1000}

    editor.client.feature("outrider/model")(respond)


def call(name, **arguments):
    return {"kind": "call", "id": "1", "name": name, "input": arguments}


async def test_the_editors_model_fans_out_and_a_stopped_child_cancels_its_request(
    open_editor, shop
):
    editor = await open_editor(shop, "--model", "editor:vendor/name")
    requests, waiting, cancelled = [], asyncio.Event(), asyncio.Event()

    async def script(request):
        requests.append(request)
        last = request.messages[-1].parts[-1]
        if last.kind == "result":
            return [{"kind": "text", "text": text} for text in ("See shop/", "cart.py:8.")]
        if "agent" in [tool.name for tool in request.tools]:
            return [call("agent", prompts=["slow", "quick"])]
        if last.text.startswith("slow"):
            waiting.set()
            try:
                await asyncio.Event().wait()
            finally:
                cancelled.set()
        return [call("read", path="shop/cart.py")]

    offer(editor, script)
    editor.client.feature("outrider/modelInfo")(lambda _: {"window": 9000})
    reply = editor.command("ask", {"question": "Why?", "wait": True, "tag": "mine"})
    await waiting.wait()
    await editor.command("cancel", {"child": 1})
    await cancelled.wait()
    run = await reply
    assert (requests[0].model, requests[0].instructions[:16]) == ("vendor/name", "You are Outrider")
    assert [child["status"] for child in run["children"]] == ["cancelled", "completed"]
    assert (run["tag"], run["answer"]) == ("mine", "See `shop/cart.py:8`.")
    assert (run["context"], run["usage"]["cost"]) == ({"tokens": 12, "window": 9000}, None)


@pytest.mark.slow
async def test_a_rate_limit_is_retried_and_any_other_refusal_is_the_cause(open_editor, shop):
    refusals = [
        JsonRpcException("Slow down.", code=1, data={"kind": "rateLimit", "retryAfter": 0}),
        JsonRpcException("Allow Outrider to use this model.", code=1),
    ]

    async def script(_):
        raise refusals.pop(0)

    editor = await open_editor(shop, "--model", "editor")
    offer(editor, script)
    run = await editor.command("ask", {"question": "Why?", "wait": True})
    assert (run["status"], run["cause"]) == ("failed", "Allow Outrider to use this model.")
    assert run["remedy"]["kind"] == "model"
