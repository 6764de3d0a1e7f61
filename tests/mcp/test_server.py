import asyncio
import json
import subprocess
import sys

from inline_snapshot import snapshot

from outrider.base.settings import Settings
from outrider.mcp.server import without_editors_models
from tests.mcp.client import call, connect
from tests.model_server import Call, Fault, Hang, ModelServer
from tests.trees import write_tree


async def test_the_index_answers_with_no_model_and_follows_edits(shop):
    async with connect(shop) as client:
        tools = (await client.list_tools()).tools
        assert {tool.name: list(tool.input_schema["properties"]) for tool in tools} == snapshot(
            {
                "ask": ["question"],
                "search": ["query", "skip"],
                "callers": ["symbol", "skip"],
                "references": ["symbol", "skip"],
                "symbol": ["symbol", "section", "skip"],
                "call_path": ["start", "end"],
                "wiring": ["target", "skip"],
                "impact": ["base", "section", "skip"],
                "overview": [],
                "sweep": ["question", "over", "report"],
            }
        )
        assert all(tool.annotations.read_only_hint for tool in tools)
        assert await call(client, "search", query="sum of prices") == snapshot("""\
Best matches first:
shop/cart.py:8 [method Cart.total, to 10] def total(self):
shop/cart.py:5 [method Cart.__init__, to 6] def __init__(self):
shop/cart.py:6 [field Cart.prices, to 6] self.prices = []\
""")
        assert await call(client, "callers", symbol="Cart.total") == snapshot("""\
Calls of Cart.total (shop/cart.py:8): 1 confirmed, 0 possible, 0 of that name excluded.
Confirmed:
shop/checkout.py:6 [in checkout] return charge(cart.total())
The name is on 2 lines, declarations included: 2 confirmed, 0 possible, 0 mentions, 0 excluded.\
""")
        assert await call(client, "references", symbol="Cart") == snapshot("""\
Uses of Cart (shop/cart.py:4):
Constructed:
shop/checkout.py:5 [in checkout] cart = Cart()
Imported:
shop/checkout.py:1 from shop.cart import Cart
The name is on 3 lines, declarations included: 3 confirmed, 0 possible, 0 mentions, 0 excluded.\
""")
        write_tree(
            shop,
            {
                "kinds.py": "class Kind: ...\n"
                + "".join(f"class K{n}(Kind): ...\n" for n in range(60))
            },
        )
        last_page = await call(client, "symbol", symbol="Kind", section="implementations", skip=58)
        assert ("K57" in last_page, "K58" in last_page, "K59" in last_page) == (False, True, True)
        (shop / "kinds.py").unlink()
        assert await call(client, "call_path", start="checkout", end="total") == snapshot("""\
From checkout at shop/checkout.py:4 def checkout():
1. shop/checkout.py:6 [checkout calls Cart.total] return charge(cart.total())
There may be others.\
""")
        assert "shop" in await call(client, "overview")
        assert "charge(cart.total())" in await call(client, "ask", question="Who calls Cart.total?")
        assert "0 routes" in await call(client, "wiring", target="routes")
        report = await call(client, "symbol", symbol="Cart.total")
        assert [line for line in report.split("\n") if line.startswith("## ")] == snapshot(
            [
                "## Definition",
                "## Callers",
                "## Impact",
                "## Tests",
                "## Callees",
                "## Implementations",
                "## History",
            ]
        )
        assert await call(client, "symbol", symbol="Cart.totl") == snapshot(
            "Error executing tool symbol: No symbol named Cart.totl was found in this workspace. Did you mean one of these? shop/cart.py:8 method Cart.total"
        )
        assert await call(client, "search", query="x" * 1_000_000) == snapshot(
            "Error executing tool search: The query has 1,000,000 characters, and the limit is 50,000. Shorten it."
        )

        for name in ("refund", "repaid"):  # the same size, so only the time of writing differs
            source = f"from shop.cart import Cart\ndef {name}(): Cart().total()\n"
            write_tree(shop, {"new/later.py": source})
            assert f"new/later.py:2 [in {name}]" in await call(client, "callers", symbol="total")
        (shop / "new/later.py").unlink()
        assert "later" not in await call(client, "callers", symbol="total")


async def test_explorers_report_show_progress_and_stop(shop):
    hang, heard = Hang(), asyncio.Queue()
    loop, hanging = asyncio.get_running_loop(), asyncio.Event()

    def script(request):
        if request.prompt.startswith("hang"):
            loop.call_soon_threadsafe(hanging.set)
            return hang
        if request.prompt.startswith("fail"):
            return Fault(401)
        return (
            "See shop/cart.py:8 and up.py:1."
            if request.results
            else [Call("read", path="shop/cart.py")]
        )

    async def hear(progress, total, message):
        heard.put_nowait((progress, message))

    with ModelServer(script) as model:
        async with connect(shop, model) as client:
            await call(client, "symbol", symbol="Cart.total")
            assert await call(client, "explore", prompts=["a"] * 17) == snapshot(
                "Error executing tool explore: Got 17 prompts. Give from 1 to 16 (max_prompts), one for each child."
            )
            assert not model.requests
            assert await call(client, "explore", prompts=["totals", "prices"]) == snapshot("""\
## Child 1: totals
Status: completed.
See `shop/cart.py:8` and `up.py:1` (not read).

## Child 2: prices
Status: completed.
See `shop/cart.py:8` and `up.py:1` (not read).\
""")
            assert "401" in await call(client, "explore", prompts=["fail"])

            arguments = {"prompts": ["totals", "hang"]}
            running = asyncio.create_task(
                client.call_tool("explore", arguments, progress_callback=hear)
            )
            notices = [await heard.get()]
            while not notices[-1][1].startswith("1 of 2 done"):
                notices.append(await heard.get())
            assert [number for number, _ in notices] == list(range(1, len(notices) + 1))
            await hanging.wait()
            running.cancel()
            assert await asyncio.to_thread(hang.closed.wait, 30)
            assert "confirmed" in await call(client, "callers", symbol="total")


def test_an_editors_own_model_gives_way_to_the_other_one():
    def explorers_model(**models):
        return without_editors_models(Settings(**models)).children_model

    assert explorers_model(model="ollama:big", child_model="editor:copilot/small") == "ollama:big"
    assert explorers_model(model="editor:copilot/big", child_model="ollama:small") == "ollama:small"
    assert explorers_model(model="editor") is None
    assert explorers_model(child_model="editor:copilot/small") is None


def test_writes_only_protocol_and_ends_with_its_input(shop):
    hello = {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "t", "version": "1"},
    }
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "callers", "arguments": {"symbol": "total"}},
        },
    ]
    command = [sys.executable, "-m", "outrider", "mcp", "--root", shop]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message:
                assert json.loads(server.stdout.readline()).keys() == {"jsonrpc", "id", "result"}
        assert (server.communicate(timeout=30)[0], server.returncode) == ("", 0)
