"""Results as JSON, the same for the language server and for `--json`."""

from __future__ import annotations

import contextlib
from dataclasses import asdict

from outrider.base.errors import OutriderError
from outrider.index.model import Hit
from outrider.service.service import SEARCH_HITS, Service


def hits(found: list[Hit]) -> list[dict[str, object]]:
    return [
        {"path": at.path, "line": at.span.line, "symbol": at.qualified, "kind": at.kind}
        for at in (hit.symbol for hit in found)
    ]


async def completions(service: Service, typed: str, limit: int | None) -> list[dict[str, object]]:
    return [
        {
            "path": at.path,
            "uri": service.workspace.uri(at.path),
            "symbol": None if at.kind == "module" else at.qualified,
            "kind": "file" if at.kind == "module" else at.kind,
            "line": at.first_line,
            "endLine": at.last_line,
        }
        for at in await service.index.complete(typed, limit or SEARCH_HITS, files=True)
    ]


def personas(service: Service) -> list[dict[str, str]]:
    from outrider.agent.catalogue import DEFAULT_MAIN, Catalogue

    choices = Catalogue(service.workspace).choices(subagent=False)
    names = sorted(choices, key=lambda name: name != DEFAULT_MAIN)
    return [{"name": name, "description": choices[name].description} for name in names]


def status(service: Service) -> dict[str, object]:
    model = None
    with contextlib.suppress(OutriderError):  # the next run reports a bad setting
        model = service.settings().main_model
    return {
        "model": model,
        "runs": [run.wire() for run in service.runs.states],
        "paused": service.runs.paused,
        "index": asdict(service.index.state()),
    }
