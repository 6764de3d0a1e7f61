"""Choosing a persona with the first word of a question."""

from __future__ import annotations

import re

from outrider.service import results
from outrider.service.service import Service


async def addressed(service: Service, text: str, agent: str | None) -> tuple[str, str | None]:
    """`/plan QUESTION` picks a persona. A first word such as `/api` that names none is left."""
    if agent is not None:
        await service.workspace.caught_up()  # its file may be new
    elif found := re.fullmatch(r"/(\S+)\s+(.+)", text, re.DOTALL):
        known = await results.personas(service)
        if any(persona.name == found[1] for persona in known):
            return found[2], found[1]
    return text, agent
