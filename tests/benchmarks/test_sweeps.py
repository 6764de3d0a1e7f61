import pytest
from inline_snapshot import snapshot

from tests.benchmarks.sweeps.__main__ import main, parse
from tests.fanout.sweeping import asked
from tests.model_server import Billed, Call, ModelServer


def script(request):
    """The children judge by the code. The plain agent greps, and then names two handlers."""
    if "grep" not in request.tools:  # the probe
        return "OK" if request.round else [Call(request.tools[0])]
    if "lsp" not in request.tools:
        answer = "- `rename_invoice`: **yes** (api/invoices.py:8)\n- lock_invoice: no"
        return Billed(answer, input=900) if request.round else [Call("grep", pattern="def ")]
    signs = (
        ("abort(403)", "load_mine") if "own the" in request.prompt else ("    save(", "r = save")
    )
    return "\n".join(
        f"{number}. {'yes' if any(sign in code for sign in signs) else 'no'}: `{place}`"
        for number, _, place, code in asked(request)
    )


@pytest.mark.slow
async def test_it_scores_each_agent_against_the_verdicts_that_are_known(capsys):
    with ModelServer(script) as server:
        await main(parse(["--model", "openai-chat:scripted", "--base-url", server.url]))
    rows = [row for row in capsys.readouterr().out.split("\n") if "Seconds" not in row]
    assert "\n".join(rows) == snapshot("""\
openai-chat:scripted, 48 items

|  | owner, plain | owner, sweep | errors, plain | errors, sweep |
| --- | --- | --- | --- | --- |
| Items with a yes or a no | 2 of 48 | 48 of 48 | 2 of 48 | 48 of 48 |
| Right where it is yes | 1 of 31 | 31 of 31 | 1 of 9 | 9 of 9 |
| Right where it is no | 0 of 17 | 17 of 17 | 0 of 39 | 39 of 39 |
| Wrong | 1 | 0 | 1 | 0 |
| Rounds on the critical path | 2 | 2 | 2 | 2 |
| Largest context in tokens | 920 | 120 | 920 | 120 |
| Total tokens | 1,040 | 600 | 1,040 | 600 |
| Status | completed | completed | completed | completed |
""")
