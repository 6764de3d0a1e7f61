"""The one test that uses a real model. Name one in `OUTRIDER_TEST_MODEL` to run it."""

import os

import pytest

from outrider.base.requests import Request
from outrider.base.settings import Settings
from outrider.service.service import Service

MODEL = os.environ.get("OUTRIDER_TEST_MODEL")
ENVIRONMENT = {
    name: value for name, value in os.environ.items() if name.endswith(("_API_KEY", "_BASE_URL"))
}


@pytest.mark.skipif(not MODEL, reason="OUTRIDER_TEST_MODEL names no model")
async def test_a_real_model_explores(shop, monkeypatch):
    for name, value in ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    endpoint = {
        name: os.environ.get(f"OUTRIDER_{name.upper()}") for name in ("base_url", "api_key")
    }
    service = Service([shop], lambda: Settings(model=MODEL, max_child_requests=4, **endpoint))
    run = service.run(Request(prompts=["What does Cart.total return?"]), lambda _: None)
    await run.done.wait()
    await service.close()
    assert run.state.children[0].report, run.state.cause
    assert run.state.usage.tokens
