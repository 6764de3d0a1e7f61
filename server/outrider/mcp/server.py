"""The MCP server, on stdin and stdout."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from outrider import __version__
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line, printable
from outrider.base.settings import merge, sources
from outrider.index.index import Index
from outrider.mcp.progress import reporting_index
from outrider.mcp.stdio import LimitedServer
from outrider.mcp.tools import INSTRUCTIONS, Tools
from outrider.service.service import Service

_Tool = Callable[..., Awaitable[str]]


async def serve(root: Path, flags: Mapping[str, object]) -> int:
    """Returns when the input ends. Meanwhile any stray output goes to stderr."""
    service = Service([root], lambda: merge(sources(flags)))
    server = build(service)
    try:
        await server.run_stdio_async()
    finally:
        await service.close()
    return 0


def build(service: Service) -> MCPServer[None]:
    tools = Tools(service)
    server = LimitedServer(
        "outrider", instructions=INSTRUCTIONS, version=__version__, log_level="WARNING"
    )
    local = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for tool in tools.of_index():
        _add(server, _with_progress(tool, service.index), local)
    if uses_model := bool(service.settings().main_model):
        _add(server, tools.explore, ToolAnnotations(read_only_hint=True, open_world_hint=True))
    _add(server, tools.sweep, ToolAnnotations(read_only_hint=True, open_world_hint=uses_model))
    return server


def _with_progress(tool: _Tool, index: Index) -> _Tool:
    """The same tool, reporting on the index. Its added parameter makes the SDK pass the context."""

    @functools.wraps(tool)
    async def reporting(context: Context, **arguments: object) -> str:
        with reporting_index(context, index):
            return await tool(**arguments)

    own = inspect.signature(tool)
    context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=Context)
    reporting.__signature__ = own.replace(parameters=[*own.parameters.values(), context])  # type: ignore[attr-defined]
    reporting.__annotations__ = {**tool.__annotations__, "context": Context}
    return reporting


def _add(server: MCPServer[None], tool: _Tool, annotations: ToolAnnotations) -> None:
    # From Python 3.14, `wraps` does not by itself copy annotations that were set by hand.
    @functools.wraps(tool, (*functools.WRAPPER_ASSIGNMENTS, "__annotations__"))
    async def answer(**arguments: object) -> str:
        try:
            return printable(await tool(**arguments))
        except OutriderError as error:  # the SDK hides the text of any error but its own
            raise ToolError(one_line(str(error), 1_000)) from None

    # Structured output would send each answer twice.
    description = " ".join((inspect.getdoc(tool) or "").split())
    server.add_tool(
        answer, description=description, annotations=annotations, structured_output=False
    )
