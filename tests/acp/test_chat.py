import asyncio
import json
import subprocess
import sys

import pytest
from acp import RequestError, schema
from inline_snapshot import snapshot

from outrider.acp.message import Message
from outrider.base.message_limit import MAX_MESSAGE_BYTES
from tests.acp.client import chat
from tests.model_server import Call
from tests.scripted import is_main

READ = Call("read", path="shop/cart.py", start=8)
EDIT = Call("edit", path="shop/cart.py", old="sum(self.prices)", new="sum(self.prices, 0)")


def embedded(uri, text):
    resource = schema.TextResourceContents(uri=uri, text=text)
    return schema.EmbeddedResourceContentBlock(resource=resource)


def editing(request):
    return [[READ], [EDIT], "Done."][request.round]


async def test_with_no_model_the_index_answers_and_the_chat_can_be_loaded_again(shop):
    async with chat(shop) as editor:
        await editor.until(lambda: editor.updates("available_commands_update"))
        assert editor.session.modes is None
        assert await editor.ask("who calls Cart.total?") == "end_turn"
        answer, session = editor.text, editor.session
        assert "[`shop/checkout.py:6`](file:///ROOT/shop/checkout.py#L6)" in answer
        assert answer.count("No model wrote") == answer.count("## Callers") == 1
        assert {"path": "/ROOT/shop/checkout.py", "line": 6} in editor.calls["Callers"]["locations"]
        with pytest.raises(RequestError, match="reads only text"):
            await editor.ask(schema.ImageContentBlock(data="", mime_type="image/png"))

    async with chat(shop) as editor:
        [stored] = (await editor.agent.list_sessions(cwd=str(shop))).sessions
        assert (stored.session_id, stored.title) == (session.session_id, "who calls Cart.total?")
        await editor.agent.load_session(cwd=str(shop), session_id=stored.session_id)
        assert editor.updates("user_message_chunk")[0]["content"]["text"] == stored.title
        assert editor.text == answer
        editor.session = stored
        await editor.ask("/explore charge")
        assert "checkout.py#L6" in editor.text
        assert len(editor.model.service.archive.runs(stored.session_id)) == 2
        await editor.agent.delete_session(session_id=stored.session_id)
        with pytest.raises(RequestError) as refusal:
            await editor.agent.load_session(cwd=str(shop), session_id=stored.session_id)
        assert refusal.value.code == RequestError.resource_not_found().code


async def test_with_no_model_the_chat_says_what_it_could_not_use(shop):
    (shop / "till.py").write_text("def total(): ...\n")
    async with chat(shop) as editor:
        await editor.ask("/explore total")
        assert editor.text == snapshot("""\
> **Failed.** total could be any of 2 symbols. Give one of these places:
> - shop/cart.py:8 method Cart.total
> - till.py:1 function total\
""")
        await editor.ask("what is this?", embedded(f"{shop.as_uri()}/.env", "PASSWORD=hunter2"))
        assert "The answer leaves out `.env`" in editor.text
        with pytest.raises(RequestError, match="Write /sweep SET QUESTION, where SET is callers:"):
            await editor.ask("/sweep routes")


async def test_children_are_tool_calls_and_the_answer_streams_with_checked_links(shop):
    async def answer():
        yield "It sums, at shop/cart.py:10. ![x](http://example.com/x)\n\nSee also"
        await editor.until(lambda: "It sums" in editor.text)
        yield " shop/cart.py:99."

    async def script(request):
        if is_main(request):
            return answer() if request.round else [Call("agent", prompts=["Find the sum"])]
        if not request.round:
            return [READ]
        await editor.until(lambda: "locations" in editor.calls.get("Find the sum", {}))
        live.update(editor.calls["Find the sum"])
        return "In shop/cart.py:10."

    live = {}
    async with chat(shop, script) as editor:
        await editor.ask("How is it added up?")
        assert editor.text == snapshot("""\
It sums, at [`shop/cart.py:10`](file:///ROOT/shop/cart.py#L10). x (`http://example.com/x`)

See also `shop/cart.py:99` (not read).\
""")
        assert live["status"] == "in_progress"
        assert live["locations"] == [{"path": "/ROOT/shop/cart.py", "line": 8}]
        child = editor.calls["Find the sum"]
        assert (child["status"], child["locations"][0]["line"]) == ("completed", 10)
        assert "cart.py#L10" in child["content"][0]["content"]["text"]


async def test_cancelling_ends_the_prompt_and_its_calls(shop):
    async def script(request):
        if is_main(request):
            return [Call("agent", prompts=["Wait"])]
        await editor.agent.cancel(session_id=editor.session.session_id)
        return await asyncio.Future()

    async with chat(shop, script) as editor:
        assert await editor.ask("Anything?") == "cancelled"
        assert {call["status"] for call in editor.calls.values()} == {"failed"}


async def test_an_accepted_plan_edits_the_unsaved_text_after_showing_the_diff(shop):
    file = shop / "shop/cart.py"
    typed = file.read_text() + "# typed\n"
    async with chat(shop, lambda r: editing(r) if "edit" in r.tools else "Add a zero.") as editor:
        editor.buffers["shop/cart.py"] = typed
        editor.answers = ["Accept the plan", "Save and apply"]
        await editor.agent.set_session_mode(session_id=editor.session.session_id, mode_id="plan")
        await editor.ask("Start at zero")
        assert editor.updates("current_mode_update")[-1]["currentModeId"] == "build"
        diff = editor.sent("session/request_permission")[1]["toolCall"]["content"][-1]
        assert (diff["path"], diff["oldText"]) == ("/ROOT/shop/cart.py", typed)
        assert diff["newText"] == file.read_text() == typed.replace("prices)", "prices, 0)")
        assert len(editor.sent("fs/write_text_file")) == 1
        await editor.ask("/revert")
        assert file.read_text() == typed


async def test_typing_while_the_diff_is_shown_is_never_overwritten(shop):
    def type_and_apply():
        editor.buffers["shop/cart.py"] = "# typed meanwhile\n"
        return "Apply"

    before = (shop / "shop/cart.py").read_text()
    async with chat(shop, editing) as editor:
        editor.answers = [type_and_apply]
        await editor.ask("/build Start at zero")
        assert editor.calls["Edit shop/cart.py"]["status"] == "failed"
        assert editor.buffers and (shop / "shop/cart.py").read_text() == before


@pytest.mark.slow
async def test_a_question_is_put_as_choices_and_a_crlf_file_keeps_its_form(shop):
    file = shop / "shop/cart.py"
    before = b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n")
    file.write_bytes(before)
    asking = Call("ask", question="From zero?", options=["Yes", "No"])
    async with chat(shop, lambda r: [[READ, asking], [EDIT], "Done."][r.round]) as editor:
        editor.answers = ["No", "Apply"]
        await editor.ask("/build Start at zero")
        assert "The user says: No" in editor.model.main[-1].results
        assert {call["status"] for call in editor.calls.values()} == {"completed"}
        assert file.read_bytes() == before.replace(b"prices)", b"prices, 0)")


@pytest.mark.slow
async def test_commands_start_tours_and_sweeps_and_take_a_mentioned_symbol(shop):
    async with chat(shop) as editor:
        await editor.ask("/sweep callers:Cart.total Is it rounded?")
        assert "checkout.py#L" in editor.text
        await editor.ask("/tour checkout")
        assert "checkout.py#L" in editor.text and "starts again" not in editor.text
        symbol = embedded(f"{shop.as_uri()}/shop/cart.py?symbol=total#L8:10", "")
        await editor.ask("/explore ", symbol)
        assert "cart.py#L8" in editor.text and "starts again" not in editor.text
        with pytest.raises(RequestError, match="needs a model"):
            await editor.ask("/build Round it")


async def test_attachments_reach_the_model_and_secrets_do_not(shop):
    async with chat(shop, lambda _: "Seen.", files=False) as editor:
        await editor.ask(
            "Compare ",
            embedded(f"{shop.as_uri()}/shop/cart.py?symbol=total#L8:9", "unused"),
            " with this",
            embedded("zed:///agent/terminal", "one\ntwo"),
            embedded(f"{shop.as_uri()}/shop/checkout.py", "unsaved = 1\n"),
            embedded(f"{shop.as_uri()}/.env", "PASSWORD=hunter2"),
        )
        assert editor.model.main[0].prompt.rpartition("</from_the_index>\n\n")[2] == snapshot('''\
Compare total with this

```
one
two
```

I selected shop/cart.py:8-9 (of 10)
8	    def total(self):
9	        """The sum of all prices."""

I selected shop/checkout.py:1-1 (of 1)
1	unsaved = 1

I attached a file, which was left out: files like it hold secrets, and are never read. Tell me so.\
''')


def test_a_growing_list_is_sent_once_and_a_changed_answer_starts_again():
    message, items = Message(), [f"{number}. item {number}\n" for number in range(1, 12)]
    sent = [message.growing("".join(items[:count]), []) for count in (1, 3, 11)]
    sent.append(message.whole("".join(items), []))
    assert [piece.count("item") for piece in sent] == [0, 2, 8, 1]
    assert message.whole("Other.", []) == "\n\n---\n\n*The answer starts again.*\n\nOther.\n\n"


@pytest.mark.slow
def test_the_command_refuses_an_oversized_message_and_goes_on():
    start = {"jsonrpc": "2.0", "method": "initialize", "params": {"protocolVersion": 1}}
    lines = [json.dumps({**start, "pad": "x" * MAX_MESSAGE_BYTES, "id": 1}), "{"]
    command = [sys.executable, "-m", "outrider", "acp"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, text=True) as agent:
        print(*lines, json.dumps({**start, "id": 2}), sep="\n", file=agent.stdin, flush=True)
        large, broken, good = (json.loads(agent.stdout.readline()) for _ in range(3))
        assert agent.communicate() == ("", "")
    assert large["id"] == 1 and "the limit is 16,000,000" in large["error"]["message"]
    assert broken["error"]["code"] == RequestError.parse_error().code
    assert (good["result"]["agentInfo"]["name"], agent.returncode) == ("outrider", 0)
