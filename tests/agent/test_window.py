"""Requests fit the model's window, and one that did not is never taken as whole."""

import json

import pytest

from tests.model_server import Billed, Call, Fault, ollama_pages
from tests.scripted import is_main, served
from tests.trees import write_tree

WINDOW = 8_192
LLAMA_CPP = {"/props": {"default_generation_settings": {"n_ctx": WINDOW}}}


@pytest.fixture
def shop(shop):
    lines = "".join(f"total_{n} = price({n}) + tax_of(cart, {n})\n" for n in range(2_000))
    return write_tree(shop, {"long.txt": lines, "AGENTS.md": "Keep it tidy.\n" * 900})


def tokens(request):
    return int(len(request.raw) / 3.5)


async def test_a_long_turn_stays_inside_the_window_and_no_result_is_cleared_unread(shop):
    def script(request):
        if tokens(request) + json.loads(request.raw)["max_tokens"] > WINDOW:
            return Fault(400, "the request exceeds the available context size")
        starts = [100 * request.round + 30 * n + 1 for n in range(3)]
        reads = [Call("read", path="long.txt", start=at, end=at + 19) for at in starts]
        return Billed(reads if request.round < 8 else "See long.txt:701.", tokens(request))

    async with served(shop, script, "openai-chat:m", LLAMA_CPP) as session:
        run = await session.ask("Why?")
    assert (run.status, run.context.window, len(session.requests)) == ("completed", WINDOW, 9)
    assert "Cleared to make room" in session.requests[-1].results[0]
    for request in session.requests[1:]:
        assert all("tax_of" in result for result in request.results[-3:])


async def test_lines_that_did_not_fit_do_not_count_as_read(shop):
    def script(request):
        read = [Call("read", path="long.txt", start=1, end=300)]
        return Billed("See long.txt:290." if request.results else read, tokens(request))

    async with served(shop, script, "openai-chat:m", LLAMA_CPP) as session:
        run = await session.ask("Why?")
    assert tokens(session.requests[-1]) < WINDOW
    assert "Read on with start=" in session.requests[-1].results[0]
    assert "total_289" not in session.requests[-1].raw
    assert [citation.verified for citation in run.citations] == [False]


@pytest.mark.parametrize(
    ("call", "more"),
    [
        (Call("grep", pattern="tax_of"), "skip="),
        (Call("glob", pattern="*.md"), "skip="),
        (Call("lsp", operation="callers", target="rounded"), "skip="),
        (Call("lsp", operation="definition", target="many"), "It goes on"),
    ],
    ids=["grep", "glob", "callers", "definition"],
)
async def test_in_a_small_window_a_result_is_paged_and_priming_is_shorter(shop, call, more):
    body = "".join(f"    amount_{n} = rounded(a_rather_long_name_{n}, places)\n" for n in range(99))
    write_tree(shop, {"many.py": f"def rounded(x, y): ...\ndef many():\n{body}"})
    write_tree(shop, {f"notes/a_long_name_for_note_{n}.md": "" for n in range(70)})

    def script(request):
        return Billed("Done." if request.results else [call], 2_400 + 500 * request.round)

    async with served(shop, script, "openai-chat:m", context_window=4_096) as session:
        await session.ask("Who calls rounded?")
    (result,) = session.requests[-1].results
    assert more in result and len(result) < 1_400
    assert (
        session.requests[0].message.count("rounded(") > 0
        and len(session.requests[0].message) < 2_200
    )


async def test_childrens_reports_are_folded_to_fit(shop):
    def script(request):
        if not is_main(request):
            return "See shop/cart.py:8. " + "And more. " * 600
        fan_out = [Call("agent", prompts=["one", "two", "three"])]
        return Billed("Done." if request.results else fan_out, tokens(request))

    async with served(shop, script, "openai-chat:m", LLAMA_CPP) as session:
        await session.ask("Why?")
    assert tokens(session.requests[-1]) < 0.8 * WINDOW
    assert session.requests[-1].results[0].count("[Cut here.") == 3


@pytest.mark.parametrize(
    ("kept", "status"),
    [(2_048, "partial"), (3_000, "partial"), (8_192, "partial"), (99_000, "completed")],
)
async def test_a_request_that_the_server_cut_never_completes_a_run(shop, kept, status):
    def script(request):
        read = [
            Call(
                "read",
                path="long.txt",
                start=200 * request.round + 1,
                end=200 * request.round + 200,
            )
        ]
        return Billed(read if request.round < 3 else "Done.", min(kept, tokens(request)))

    async with served(shop, script, "openai-chat:m") as session:
        run = await session.ask("Why?")
    assert run.status == status
    if status == "partial":
        assert f"it read {kept:,} tokens" in run.cause
        assert run.remedy.name == "context_window"


async def test_a_count_that_falls_because_a_wrap_up_has_no_tools_is_no_cut(shop):
    def script(request):
        read = [Call("read", path="long.txt", start=1, end=40)]
        return Billed(read, 2_500) if request.tools else Billed("See long.txt:1.", 2_000)

    async with served(
        shop, script, "ollama:m", ollama_pages(8_192), max_child_requests=2
    ) as session:
        run = await session.explore("Why?")
    assert run.children[0].cause == "It reached its limit of 2 requests."
