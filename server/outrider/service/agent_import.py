"""Importing `agent/` only when a model is first needed."""

import asyncio
import gc
import importlib
import warnings
from functools import cache


async def load_agents() -> None:
    """Import pydantic-ai, which takes over a second, without holding up the event loop."""
    await asyncio.to_thread(_load_agents)


@cache
def _load_agents() -> None:
    # The libraries' warnings advise programmers. Being last, this filter yields to `-W`.
    warnings.simplefilter("ignore", append=True)
    importlib.import_module("outrider.agent.team")
    gc.freeze()  # later collections would stall the loop to scan all that was just imported
