"""The MCP server, on stdin and stdout."""

from __future__ import annotations

import functools
import inspect
import logging
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server import MCPServer, Server, ServerRequestContext
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError, UnexpectedToolError
from mcp.types import ToolAnnotations
from msgspec.structs import replace

from outrider import __version__
from outrider.base.editor_model import is_editors
from outrider.base.errors import OutriderError
from outrider.base.printable import one_line, printable
from outrider.base.settings import Settings, merge, sources
from outrider.index.index import Index
from outrider.mcp.progress import reporting_index
from outrider.mcp.stdio import serve_on_stdio
from outrider.mcp.tools import INSTRUCTIONS, Tools
from outrider.service.service import Service

logger = logging.getLogger(__name__)
_Tool = Callable[..., Awaitable[str]]


async def serve(root: Path, flags: Mapping[str, object]) -> int:
    """Returns when the input ends. Meanwhile any stray output goes to stderr."""
    service = Service([root], lambda: without_editors_models(merge(sources(flags))))
    try:
        await serve_on_stdio(build(service))
    finally:
        await service.close()
    return 0


def without_editors_models(settings: Settings) -> Settings:
    """Leave out an editor's own models, which only the language server can reach."""
    named = {"model": settings.model, "child_model": settings.child_model}
    return replace(settings, **{key: None for key, at in named.items() if at and is_editors(at)})


def build(service: Service) -> Server[None]:
    """The SDK's low-level server, since only that one runs on streams that it is given."""
    tools = _register_tools(service)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=await tools.list_tools())

    async def call_tool(
        request: ServerRequestContext[None, Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        context = Context(request_context=request, mcp_server=tools)
        try:
            return await tools.call_tool(call.name, call.arguments or {}, context)
        except ToolError as error:
            if isinstance(error, UnexpectedToolError):
                logger.exception("The tool %s failed", call.name)
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)

    return Server(
        "outrider",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def _register_tools(service: Service) -> MCPServer[None]:
    """The SDK's high-level server, which writes each tool's schema and checks its arguments."""
    tools, server = Tools(service), MCPServer[None](log_level="WARNING")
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
