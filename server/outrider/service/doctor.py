"""Checking the set-up: settings, personas, models and the index."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from msgspec import field

from outrider.agent.catalogue import Catalogue
from outrider.base import folders
from outrider.base.data import Data
from outrider.base.errors import OutriderError
from outrider.base.settings import Settings, merge, sources
from outrider.index.index import Index
from outrider.index.model import Progress
from outrider.service.agent_import import load_agents
from outrider.service.progress import Show, following
from outrider.workspace.files import Workspace


class Setting(Data):
    value: str
    source: str


class Diagnosis(Data, kw_only=True):
    settings: dict[str, Setting] = field(default_factory=dict)
    places: dict[str, str]
    personas: list[str]
    models: list[str] = field(default_factory=list)
    """Those that answered a test request by calling a tool."""
    windows: dict[str, int | None] = field(default_factory=dict)
    """Tokens of context for each of those, where that is known."""
    files: int
    parsed: int
    skipped: dict[str, str]
    problems: list[str]


async def diagnose(root: Path, flags: Mapping[str, object], show: Show) -> Diagnosis:
    index = Index(Workspace([root]))
    try:
        with following(index, show):
            await index.fill()
        state = index.state()
    finally:
        index.close()
    personas, problems = Catalogue(index.workspace).load()
    diagnosis = Diagnosis(
        places={
            "workspace": str(index.workspace.file("")),
            "config": str(folders.config_file()),
            "cache": str(folders.cache_folder()),
            "conversations": str(folders.conversations_file()),
            "reports": str(folders.reports_folder()),
        },
        personas=list(personas),
        files=state.files,
        parsed=state.parsed,
        skipped=state.skipped | dict.fromkeys(index.workspace.secrets, "may hold secrets"),
        problems=problems,
    )
    try:
        layers = sources(flags)
        settings = merge(layers)
    except OutriderError as error:
        diagnosis.problems.append(str(error))
        return diagnosis
    for name, value in settings.shown().items():
        source = next((at.name for at in reversed(layers) if name in at.values), "default")
        diagnosis.settings[name] = Setting(value=value, source=source)
    for model in dict.fromkeys(filter(None, [settings.model, settings.child_model])):
        show(Progress(f"Testing {model}", 0, 0))
        await _try_model(model, settings, diagnosis)
    return diagnosis


async def _try_model(name: str, settings: Settings, diagnosis: Diagnosis) -> None:
    await load_agents()
    from outrider.agent.probe import probe

    try:
        diagnosis.windows[name] = await probe(name, settings)
        diagnosis.models.append(name)
    except OutriderError as error:
        diagnosis.problems.append(str(error))
