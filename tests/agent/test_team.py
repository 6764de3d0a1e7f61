import asyncio

import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from outrider.base.requests import Attachment, Request
from tests.model_server import Call
from tests.scripted import is_main, scripted
from tests.trees import write_tree

READ = [Call("read", path="shop/checkout.py")]


def reader(request):
    return "It charges at shop/checkout.py:6." if request.results else READ


def fanning(prompts, child=reader, answer="Done.", **arguments):
    def script(request):
        if not is_main(request):
            return child(request)
        return answer if request.results else [Call("agent", prompts=prompts, **arguments)]

    return script


async def test_the_parent_gets_the_reports_and_nothing_else_that_children_read(shop):
    answer = "See shop/checkout.py:6, shop/checkout.py:10."
    async with scripted(shop, fanning(["?", "支払いは"], answer=answer)) as session:
        run = await session.ask("Why?")
    assert "only a reader sees" in session.children[-1].raw
    assert "only a reader sees" not in session.main[-1].raw
    assert session.main[-1].results == snapshot(
        [
            """\
## Child 1: ?
Status: completed.
It charges at `shop/checkout.py:6`.

## Child 2: 支払いは
Status: completed.
It charges at `shop/checkout.py:6`.\
"""
        ]
    )
    assert run.answer == "See `shop/checkout.py:6`, `shop/checkout.py:10` (not read)."
    assert (run.status, run.usage.requests, run.children[0].usage.requests) == ("completed", 6, 2)
    assert run.context.tokens < run.usage.tokens - sum(child.usage.tokens for child in run.children)


async def test_a_child_gets_no_write_tool_no_agent_nothing_outside_and_no_secret(shop):
    write_tree(shop.parent, {"outside": "hunter2"})
    attempts = [
        Call("write", path="shop/cart.py", content=""),
        Call("agent", prompts=["more"]),
        Call("read", path="../outside"),
        Call("read", path=".env"),
        Call("grep", pattern="hunter.", path=".env"),
        Call("grep", pattern="hunter.", path="../outside"),
        Call("glob", pattern="../*"),
        Call("lsp", operation="outline", target=".env"),
    ]
    script = fanning(["Try"], lambda request: "Nothing." if request.results else attempts)
    async with scripted(shop, script) as session:
        run = await session.ask("Why?")
    assert session.children[0].tools == ["read", "glob", "grep", "lsp"]
    assert session.children[1].results == snapshot(
        [
            "Unknown tool name: 'write'. Available tools: 'glob', 'grep', 'lsp', 'read'",
            "Unknown tool name: 'agent'. Available tools: 'glob', 'grep', 'lsp', 'read'",
            "Cannot read ../outside: it is outside the workspace.",
            "Cannot read .env: files like it hold secrets, and are never read.",
            "Cannot read .env: may hold secrets.",
            "Cannot read ../outside: it is outside the workspace.",
            "Cannot read ../*: it is outside the workspace.",
            "Cannot read .env: may hold secrets.",
        ]
    )
    assert not any("hunter2" in request.raw for request in session.requests)
    assert len(run.children) == 1


async def test_a_cheap_question_is_answered_from_the_index_in_one_request(shop):
    async with scripted(shop, lambda _: "At shop/cart.py:8.") as session:
        run = await session.ask("Where is Cart.total?")
    assert "def total(self)" in session.main[0].message
    assert (run.children, run.usage.requests, run.citations[0].verified) == ([], 1, True)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"prompts": []}, "Got 0 prompts. Give from 1 to 16"),
        ({"prompts": ["x"] * 17}, "Got 17 prompts. Give from 1 to 16"),
        ({"prompts": ["x", " "]}, "Prompt 2 is empty"),
        ({"prompts": ["x"], "subagent_type": "guide"}, "Choose from: explore"),
        ({"prompts": ["x"], "tools": ["agent"]}, "A child cannot have agent"),
    ],
)
async def test_a_bad_call_goes_back_to_the_model_with_the_reason(shop, arguments, reason):
    async with scripted(shop, fanning(**arguments)) as session:
        run = await session.ask("Why?")
    assert reason in session.main[-1].results[0]
    assert (run.status, run.children) == ("completed", [])


async def test_a_search_can_be_cited_by_a_child_and_then_its_parent_with_the_true_count(shop):
    def child(request):
        return (
            "Once: `grep /sum\\(/ in shop: 7 lines`."
            if request.results
            else [Call("grep", pattern="sum\\(", path="shop")]
        )

    answer = "`grep /sum\\(/ in shop` and `grep /tax/ in **: 0 lines`"
    async with scripted(shop, fanning(["x"], child, answer)) as session:
        run = await session.ask("Why?")
    assert (run.children[0].report, len(session.children)) == (
        "Once: `grep /sum\\(/ in shop: 1 line`.",
        2,
    )
    assert run.answer == "`grep /sum\\(/ in shop: 1 line` and `grep /tax/ in **` (not searched)"


async def test_tools_narrow_a_child(shop):
    async with scripted(shop, fanning(["x"], tools=["read"])) as session:
        await session.ask("Why?")
    assert session.children[0].tools == ["read"]


async def test_a_failing_child_leaves_its_sibling_and_its_parent_alone(shop):
    def child(request):
        if request.prompt.startswith("bad"):
            raise OutriderError("It broke.")
        return reader(request)

    async with scripted(shop, fanning(["bad", "good"], child)) as session:
        run = await session.ask("Why?")
    assert [child.status for child in run.children] == ["failed", "completed"]
    assert "Status: failed. It broke." in session.main[-1].results[0]
    assert (run.status, run.answer) == ("partial", "Done.")


@pytest.mark.parametrize(
    ("obeys", "report"),
    [
        (True, "So far `shop/checkout.py:6`."),
        (False, "Before it ended, it had read `shop/checkout.py:1-10`."),
    ],
)
async def test_a_child_at_its_request_limit_is_asked_to_wrap_up(shop, obeys, report):
    def child(request):
        return "So far shop/checkout.py:6." if obeys and not request.tools else READ

    async with scripted(shop, child, max_child_requests=3) as session:
        (ended,) = (await session.explore("x")).children
    assert (ended.status, ended.report, len(session.requests)) == ("partial", report, 3)


@pytest.mark.parametrize(
    ("replies", "status", "report"),
    [
        (["A guess.", READ, "shop/checkout.py:6"], "completed", "`shop/checkout.py:6`"),
        (["", READ, "shop/checkout.py:6"], "completed", "`shop/checkout.py:6`"),
        (["up.py:1", "up.py:2"], "completed", "`up.py:2` (not read)"),
        (["A guess.", ""], "partial", "A guess."),
        (["", ""], "failed", ""),
    ],
)
async def test_a_report_that_rests_on_nothing_gets_one_more_try(shop, replies, status, report):
    async with scripted(shop, lambda _: replies[len(session.requests) - 1]) as session:
        (child,) = (await session.explore("x")).children
    assert (child.status, child.report, len(session.requests)) == (status, report, len(replies)), (
        child.cause
    )


async def test_the_user_keeps_the_whole_of_a_report_that_was_cut_for_the_parent(shop):
    def child(request):
        return f"shop/checkout.py:6 {'word ' * 500}end" if request.results else READ

    async with scripted(shop, fanning(["a", "b"], child), max_report_bytes=1000) as session:
        run = await session.ask("Why?")
    assert session.main[-1].results[0].count("[Cut here.") == 2
    assert len(session.main[-1].results[0]) < 1100
    assert run.children[0].report.endswith("word end")


async def test_a_silent_model_stalls(shop):
    async with scripted(shop, lambda _: asyncio.Event().wait(), stall_seconds=0.05) as session:
        run = await session.explore("x")
    assert (run.status, run.children[0].status) == ("failed", "stalled")


async def test_a_follow_up_knows_what_earlier_runs_found(shop):
    def script(request):
        return "Still shop/checkout.py:6." if is_main(request) else reader(request)

    async with scripted(shop, script) as session:
        first = await session.explore("Payments")
        await session.ask("And then?", conversation=first.conversation)
        last = await session.ask("Sure?", conversation=first.conversation)
    assert "It charges at" in session.main[0].prompt
    assert "It charges at" not in session.main[1].prompt
    assert "And then?" in session.main[1].raw
    assert last.citations[0].verified


async def test_what_a_failed_turn_was_shown_does_not_count_as_read_later(shop):
    def script(request):
        if "selected" in request.prompt:
            raise OutriderError("It broke.")
        return "shop/checkout.py:10"

    async with scripted(shop, script) as session:
        first = await session.ask(
            "?", attachments=(Attachment(shop / "shop/checkout.py", (10, 10)),)
        )
        second = await session.ask("?", conversation=first.conversation)
    assert (first.status, second.citations[0].verified) == ("failed", False)


async def test_a_selection_is_shown_to_the_model_unless_it_is_secret(shop):
    attachments = (
        Attachment(shop / "shop/checkout.py", (10, 10)),
        Attachment(shop / ".env", (1, 1)),
    )
    async with scripted(shop, lambda _: "shop/checkout.py:10") as session:
        run = await session.ask("What is this?", attachments=attachments)
    assert "hunter2" not in session.main[0].raw
    assert "I selected shop/checkout.py:10-10" in session.main[0].prompt
    assert run.citations[0].verified


async def test_a_model_adds_to_the_report_on_a_symbol_and_rewrites_none_of_it(shop):
    write_tree(shop, {"shop/till.py": "def ring(thing):\n    return thing.total()\n"})

    def script(request):
        return "Unclear: shop/till.py:2." if "possible callers" in request.prompt else "It adds."

    async with scripted(shop, script) as session:
        run = await session.ended(
            session.service.run(
                Request(kind="symbol", prompts=["Cart.total"]), session.events.append
            )
        )
    assert [(child.id, child.prompt) for child in run.children if child.model] == [
        (1, "Explanation (written by the model)"),
        (4, "Possible callers (the model's judgement)"),
    ]
    assert (
        "`checkout` `shop/checkout.py:6`: `return charge(cart.total())`" in run.children[2].report
    )
    assert run.children[3].report == "Unclear: `shop/till.py:2`."
    (explaining,) = {r.message for r in session.children if r.prompt.startswith("Explain")}
    assert "charge(cart.total())" in explaining
    assert "No model" not in run.answer


async def test_with_no_possible_callers_a_model_only_explains(shop):
    async with scripted(shop, reader) as session:
        run = await session.ended(
            session.service.run(
                Request(kind="symbol", prompts=["Cart.total"]), session.events.append
            )
        )
    assert [child.id for child in run.children if child.model] == [1]


async def test_a_question_follows_its_findings(shop):
    async with scripted(shop, lambda request: "It sums.") as session:
        await session.ask("What is the total?")
    assert session.main[0].message.endswith("</from_the_index>\n\nWhat is the total?")
