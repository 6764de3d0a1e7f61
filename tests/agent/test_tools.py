import json

from tests.model_server import Call
from tests.scripted import scripted, served


async def test_agent_offers_only_the_children_and_tools_that_it_would_accept(shop):
    async with served(shop, lambda _: "Done.", "openai-chat:x") as session:
        await session.ask("Why?")
        await session.ask("Why?", agent="build")
    guide, build = (
        {at["function"]["name"]: at["function"]["parameters"]["properties"] for at in body["tools"]}
        for body in (json.loads(request.raw) for request in session.requests)
    )
    assert list(guide) == ["read", "glob", "grep", "lsp", "diff", "agent", "sweep"]
    assert list(guide["agent"]) == ["prompts"]
    assert sorted(build["agent"]["subagent_type"]["enum"]) == ["explore", "worker"]
    givable = set(build["agent"]["tools"]["items"]["enum"])
    assert {"edit", "shell"} <= givable
    assert givable.isdisjoint({"agent", "ask", "todo", "finding"})


async def test_a_symbol_that_was_read_can_be_cited_by_its_files_name(shop):
    calls = [Call("read", symbol="Cart.total"), Call("read", path="checkout.py", symbol="charge")]

    def script(request):
        return "`cart.py:8`, `:9-10` and `checkout.py:10`" if request.results else calls

    async with scripted(shop, script) as session:
        run = await session.ask("Why?")
    assert [(at.label, at.verified) for at in run.citations] == [
        ("shop/cart.py:8", True),
        ("shop/cart.py:9-10", True),
        ("shop/checkout.py:10", True),
    ]
    assert "Languages: python." in session.main[0].system
