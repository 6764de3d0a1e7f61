import pytest

from tests.fanout.sweeping import OVER, QUESTION, handlers, judge
from tests.mcp.client import call, connect
from tests.model_server import ModelServer


@pytest.mark.slow
async def test_it_gives_the_counts_and_the_items_with_the_answer_that_was_asked_for(root):
    with ModelServer(judge) as model:
        async with connect(handlers(root, 3), model) as client:
            reply = await call(client, "sweep", question=QUESTION, over=OVER, report="yes")
            refusal = await call(client, "sweep", question=QUESTION, over="callers:nothing")
    *lines, address = reply.split("\n")
    assert lines == [
        "3 items: 1 no, 2 yes.",
        "- `handle1` at `app/part000.py:11`: yes: as it reads `app/part000.py:11`",
        "- `handle2` at `app/part000.py:16`: yes: as it reads `app/part000.py:16`",
    ]
    assert address.startswith("The whole table: file:")
    assert "No symbol named nothing" in refusal
