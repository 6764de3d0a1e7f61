"""The editor's own model: its window, its rate limits and the user's quota."""

import asyncio

from outrider.base.editor_model import Call, Failure, Refused, Reply, Text
from outrider.base.requests import Request
from outrider.base.settings import Settings
from outrider.service.service import Service


class Editor:
    """Fails with each of `failures` first. Then its agents read until they are told to sum up."""

    def __init__(self, *failures):
        self.failures, self.answered = list(failures), 0

    async def window(self, model):
        return 12_000

    async def __call__(self, request):
        if self.failures:
            raise Refused("Not now.", self.failures.pop(0))
        self.answered += 1
        last = request.messages[-1].parts[-1]
        if last.kind == "text" and len(request.messages) > 1:
            yield Text(text="See shop/cart.py:8.")
        elif len(request.messages) == 1 and "agent" in [tool.name for tool in request.tools]:
            yield Call(id="0", name="agent", input={"prompts": ["a", "b", "c"]})
        else:
            yield Call(id=str(self.answered), name="read", input={"path": "shop/cart.py"})
        yield Reply(input_tokens=100, output_tokens=10)


class Gathering(Editor):
    """Answers no child until all three have begun. Until then, one holds none of the budget."""

    def __init__(self):
        super().__init__()
        self.begun = asyncio.Barrier(3)

    async def __call__(self, request):
        if self.answered and len(request.messages) == 1:
            await self.begun.wait()
        async for event in super().__call__(request):
            yield event


async def asked(root, editor, **settings):
    service = Service([root], lambda: Settings(model="editor:copilot/gpt-4o", **settings), editor)
    run = service.run(Request(kind="ask", prompts=["Why?"]), lambda _: None)
    await run.done.wait()
    await service.close()
    return run.state


async def test_requests_are_capped_across_children_and_shown_and_all_can_sum_up(shop):
    editor = Gathering()
    run = await asked(shop, editor, max_editor_requests=12)
    assert editor.answered == run.usage.editor_requests == 12
    assert str(run.usage) == "1,320 tokens, 12 editor requests"
    assert (run.status, run.remedy.name, run.context.window) == (
        "partial",
        "max_editor_requests",
        12_000,
    )
    assert {run.answer, *(child.report for child in run.children)} == {"See `shop/cart.py:8`."}


class Delegator(Editor):
    """Its main agent sends out a child whenever it can, or if `stubborn` even when it cannot."""

    def __init__(self, stubborn):
        self.stubborn, self.answered = stubborn, 0

    async def __call__(self, request):
        self.answered += 1
        parts = [part for message in request.messages for part in message.parts]
        assert request.tools or {part.kind for part in parts} == {"text"}
        if parts[0].text.endswith("Why?") and (request.tools or self.stubborn):
            yield Call(id=str(self.answered), name="agent", input={"prompts": ["total"]})
        else:
            yield Text(text="See shop/cart.py:8.")
        yield Reply(input_tokens=100, output_tokens=10)


async def test_a_model_that_would_go_on_is_offered_no_tools_for_its_last_request(shop):
    run = await asked(shop, Delegator(stubborn=False), max_editor_requests=4)
    assert (run.status, run.answer) == ("partial", "See `shop/cart.py:8`.")


async def test_a_main_agent_that_never_sums_up_points_to_its_childrens_reports(shop):
    run = await asked(shop, Delegator(stubborn=True), max_editor_requests=4)
    assert (run.status, run.answer) == ("partial", "See what 1 child reported.")


async def test_rate_limits_are_waited_out_and_use_no_quota(shop):
    editor = Editor(*[Failure(kind="rateLimit", retry_after=0)] * 5)
    run = await asked(shop, editor, max_editor_requests=3, max_depth=0)
    assert (run.answer, run.usage.editor_requests) == ("See `shop/cart.py:8`.", 3)


async def test_a_passing_fault_is_tried_again_and_counted(shop):
    editor = Editor(Failure(kind="transient"))
    run = await asked(shop, editor, max_editor_requests=4, max_depth=0)
    assert (run.answer, run.usage.editor_requests, editor.answered) == (
        "See `shop/cart.py:8`.",
        4,
        3,
    )
