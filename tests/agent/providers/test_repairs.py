"""The habits of local servers and small models."""

import json

import pytest

from outrider.agent.providers.repairs import written_calls
from outrider.base.settings import Settings
from tests.agent.providers.asking import ask
from tests.model_server import Call, ModelServer, Page
from tests.scripted import is_main, scripted

READ = '{"name": "read", "arguments": {"path": "a.py"}}'


@pytest.mark.parametrize(
    ("text", "remark", "count"),
    [
        (f"<tool_call>{READ}</tool_call>", "", 1),
        (f"I will `look`.\n<tool_call>\n{READ}\n</tool_call>\n<tool_call>{READ}", "I will `look`.", 2),
        (f"<|tool_call|>[{READ}, {READ}]", "", 2),
        (f"[TOOL_CALLS][{READ}]", "", 1),
        (READ, "", 1),
        (f"```json\n{READ}\n```", "", 1),
        (READ.replace("arguments", "parameters"), "", 1),
        (f'{{"type": "function", "function": {READ}}}', "", 1),
        ("<tool_call><function=read><parameter=path>\na.py\n</parameter></function></tool_call>", "", 1),
        ('<function=read>{"path": "a.py"}</function>', "", 1),
        ('[TOOL_CALLS]read[ARGS]{"path": "a.py"}' * 2, "", 2),
        ("<tool_call>read\n<arg_key>path</arg_key>\n<arg_value>a.py</arg_value>\n</tool_call>", "", 1),
        (f"<tools>{READ}</tools>", "", 1),
        (f"<tool_call>{READ}</tool_call>\nI will wait for the result.", "", 1),
        (f"I will look.\n\n{READ}", "I will look.", 1),
        (f"I will look.\n```json\n{READ}\n```", "I will look.", 1),
    ],
)  # fmt: skip
def test_a_call_written_as_text_is_a_call(text, remark, count):
    said, calls = written_calls(text, {"read"})
    assert said == remark
    assert [(at.tool_name, at.args_as_dict()) for at in calls] == [
        ("read", {"path": "a.py"})
    ] * count


@pytest.mark.parametrize(
    "text",
    [
        f"The parser takes `<tool_call>{READ}</tool_call>`",
        f"The fixture is:\n```\n<tool_call>{READ}</tool_call>\n```",
        f"It sends <tool_call>{READ}</tool_call> and then waits.",
        f"The fixture is {READ}",
        f"`mock.py:3` sends:\n```json\n{READ}\n```",
        f"It sends:\n```json\n{READ}\n```\nand then waits.",
        "<tools> is the element that holds them.",
        '{"name": "shop", "arguments": {}}',
        '{"name": "read", "version": 1}',
        "[1, 2]",
        "",
    ],
)
def test_an_answer_that_quotes_a_call_stays_an_answer(text):
    assert written_calls(text, {"read"})[1] == []


@pytest.mark.parametrize("written", [READ[:-1], 'read(path="a.py")', '{"name": "read"}'])
async def test_a_written_call_that_is_broken_goes_back_to_the_model(shop, written):
    def script(request):
        return "Sent back." if request.round else f"<tool_call>{written}</tool_call>"

    async with scripted(shop, script) as session:
        assert (await session.ask("Why?")).answer == "Sent back."


@pytest.mark.parametrize("prompts", ['["one", "two"]', "one"])
async def test_a_written_call_with_its_prompts_in_a_string_sends_out_children(shop, prompts):
    def script(request):
        if request.results:
            return "See shop/cart.py:8."
        if not is_main(request):
            return [Call("read", path="shop/cart.py")]
        call = {"name": "agent", "arguments": {"prompts": prompts}}
        return f"<tool_call>{json.dumps(call)}</tool_call>"

    async with scripted(shop, script) as session:
        run = await session.ask("Why?")
    assert (run.status, run.answer) == ("completed", "See `shop/cart.py:8`.")
    assert [child.prompt for child in run.children] == ["one", "two"][: 1 + ("two" in prompts)]


def piece(id, name, arguments):
    return {"index": 0, "id": id, "function": {"name": name, "arguments": arguments}}


A, B = '{"text": "a"}', '{"text": "b"}'


@pytest.mark.parametrize(
    ("pieces", "results"),
    [
        ([piece("1", "shout", A), piece("2", "shout", B)], "A B"),
        ([piece("1", "shout", A), piece("1", "shout", B)], "A B"),
        ([piece(None, "shout", A), piece(None, "shout", B)], "A B"),
        ([piece("1", "shout", ""), piece(None, None, A), piece("2", "shout", ""), piece(None, None, B)], "A B"),
        ([piece("1", "shout", ""), piece(None, None, A), piece("1", "shout", ""), piece(None, None, B)], "A B"),
        ([piece("1", "shout", A), piece("1", "shout", "")], "A"),
        ([piece("1", "shout", A[:5]), piece("1", "shout", A[5:])], "A"),
        ([piece("1", "shout", A[:5]), piece("1", None, A[5:])], "A"),
    ],
)  # fmt: skip
async def test_calls_that_share_an_index_are_kept_apart(pieces, results):
    choices = [{"delta": {"tool_calls": [at]}} for at in pieces]
    choices.append({"delta": {}, "finish_reason": "tool_calls"})
    stream = "".join(f"data: {json.dumps({'choices': [at]})}\n\n" for at in choices)

    def script(request):
        return " ".join(request.results) or Page(stream, content_type="text/event-stream")

    with ModelServer(script) as server:
        assert (await ask("openai-chat:local", Settings(base_url=server.url))).output == results
