"""Results as JSON, the same for the language server and for `--json`."""

from __future__ import annotations

from dataclasses import asdict

from outrider.index.model import Hit
from outrider.service.service import Service


def hits(found: list[Hit]) -> list[dict[str, object]]:
    return [
        {"path": at.path, "line": at.span.line, "symbol": at.qualified, "kind": at.kind}
        for at in (hit.symbol for hit in found)
    ]


def status(service: Service) -> dict[str, object]:
    return {
        "runs": [run.wire() for run in service.runs.states],
        "paused": service.runs.paused,
        "index": asdict(service.index.state()),
    }
