import json

import pytest
from inline_snapshot import snapshot

from outrider.base.errors import OutriderError
from tests.benchmarks.payoff.__main__ import main, parse
from tests.model_server import Billed, Call, Fault, ModelServer
from tests.scripted import is_main

QUESTIONS = """
[[questions]]
text = "How is a cart's total charged?"
files."shop/cart.py" = "def total"
files."shop/checkout.py" = "def charge"
"""


def script(request):
    """Each child takes as many rounds as its prompt says."""
    if not request.tools:
        return "OK"
    if "refused" in request.prompt:
        return Fault(401)
    if "lsp" not in request.tools:
        if request.round < 2:
            return [Call("read", path="shop/cart.py")]
        return Billed("See shop/cart.py:8, shop/checkout.py:9 and shop/tax.py:1.", input=900)
    if not is_main(request):
        if request.round + 1 < int(request.prompt.split()[0]):
            return [Call("read", path="shop/checkout.py")]
        return Billed("See shop/checkout.py:9.", input=5_000)
    if "agent" in request.tools and request.round < 2:
        return [Call("agent", prompts=[["2 a", "4 b", "3 c"], ["2 d"]][request.round])]
    return "See shop/cart.py:8 and shop/checkout.py:9."


@pytest.fixture
def benchmark(shop, tmp_path, monkeypatch):
    monkeypatch.setenv("OUTRIDER_MAX_PARALLEL", "2")
    with ModelServer(script) as server:

        async def run(*arguments, questions=QUESTIONS):
            (file := tmp_path / "questions.toml").write_text(questions)
            model = ["--model", "openai-chat:any", "--base-url", server.url]
            await main(parse([*model, f"--root={shop}", f"--questions={file}", *arguments]))

        run.requests = server.requests
        yield run


async def test_compares_agents_on_one_model(benchmark, capsys):
    await benchmark()
    rows = capsys.readouterr().out.splitlines()[2:]
    # Outrider's rounds: its own 3, then 2 + 3 in one of the two slots, then 2.
    assert "\n".join(row for row in rows if "Seconds" not in row) == snapshot("""\
|  | plain | outrider | priming |
| --- | --- | --- | --- |
| Right files cited | 2 of 2 | 2 of 2 | 2 of 2 |
| Right files cited at lines that were read | 1 of 2 | 2 of 2 | 2 of 2 |
| Other files cited | 1 | 0 | 0 |
| Citations not read | 2 of 3 | 0 of 2 | 0 of 5 |
| Rounds on the critical path, mean | 3.0 | 10.0 | 0.0 |
| Main agent's context in tokens, mean | 920 | 120 | 0 |
| Total tokens, mean | 1,160 | 21,280 | 0 |
| Cost of all | unknown | unknown | $0.00 |
| Runs that called a tool | 1 of 1 | 1 of 1 | 0 of 1 |
| Runs with children | 0 of 1 | 1 of 1 | 0 of 1 |
| Runs that completed | 1 of 1 | 1 of 1 | 1 of 1 |\
""")
    plain = benchmark.requests[1]
    assert (plain.tools, plain.message.splitlines()[0]) == (
        ["read", "glob", "grep"],
        "How is a cart's total charged?",
    )


async def test_a_recorded_trial_stands_until_the_tree_or_a_setting_changes(
    benchmark, tmp_path, shop, monkeypatch
):
    record = tmp_path / "record.jsonl"
    await benchmark(f"--record={record}", "--agents", "plain")
    await benchmark(f"--record={record}", "--agents", "plain", "alone")
    monkeypatch.setenv("OUTRIDER_MAX_PARALLEL", "1")
    await benchmark(f"--record={record}", "--agents", "plain")
    (shop / "new.py").write_text("x = 1")
    await benchmark(f"--record={record}", "--agents", "plain")
    trials = [json.loads(line) for line in record.read_text().splitlines()]
    assert [trial["agent"] for trial in trials] == ["plain", "alone", "plain", "plain"]
    assert not trials[1]["run"]["children"]


async def test_being_told_to_fan_out_changes_no_findings(benchmark):
    await benchmark("--agents", "outrider", "fanned")
    first, told = (r.message for r in benchmark.requests if is_main(r) and not r.round)
    assert told.startswith(f"{first}\n\nFirst respond only")


async def test_a_model_that_answers_nothing_gives_no_table(benchmark):
    with pytest.raises(OutriderError, match="wants a key"):
        await benchmark(questions=QUESTIONS.replace("charged", "refused"))


async def test_refuses_a_label_that_the_tree_does_not_bear_out(benchmark):
    with pytest.raises(OutriderError, match=r"no shop/cart\.py that holds 'def sum'"):
        await benchmark(questions=QUESTIONS.replace("def total", "def sum"))
