import pydantic_ai
import pytest

from outrider.agent.providers import connect


@pytest.fixture(autouse=True)
def quick_and_quiet(monkeypatch):
    monkeypatch.setattr(connect, "FIRST_WAIT_SECONDS", 0)
    monkeypatch.setattr(pydantic_ai, "BANNER_ENABLED", False)
