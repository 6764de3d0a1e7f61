"""`--navigation`: the index over standard LSP. A file that cannot be read has no results."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from lsprotocol import types as lsp

from outrider.base.errors import OutriderError
from outrider.base.uris import required_file
from outrider.index.model import Span, Symbol
from outrider.index.queries.kinship import possible_implementations
from outrider.index.queries.symbols import span_of
from outrider.index.snapshot import Snapshot
from outrider.lsp.session import Session

WORKSPACE_SYMBOLS = 200
_KINDS = {kind.name.lower(): kind for kind in lsp.SymbolKind} | {"type": lsp.SymbolKind.Class}


async def definition(session: Session, params: lsp.DefinitionParams) -> list[lsp.Location]:
    symbols = await _meant(session, params.text_document.uri, params.position)
    return await _locations(session, (symbol.span for symbol in symbols))


async def references(session: Session, params: lsp.ReferenceParams) -> list[lsp.Location]:
    """Confirmed ones, then possible ones, since LSP cannot tell them apart."""
    spans: list[Span] = []
    for symbol in await _meant(session, params.text_document.uri, params.position):
        spans += [symbol.span] if params.context.include_declaration else []
        spans += [use.span for use in await session.service.index.references(symbol)]
    return await _locations(session, dict.fromkeys(spans))


async def implementation(session: Session, params: lsp.ImplementationParams) -> list[lsp.Location]:
    """Certain ones, then those that are matched by name."""
    symbols = await _meant(session, params.text_document.uri, params.position)

    def find(snapshot: Snapshot) -> list[Span]:
        sure = [found.span for symbol in symbols for found in snapshot.implementations(symbol)]
        possible = (snapshot.about(symbol, possible_implementations) or [] for symbol in symbols)
        return sure + [span_of(entity) for found in possible for entity in found]

    return await _locations(session, dict.fromkeys(await session.service.index.query(find)))


async def document_symbols(
    session: Session, params: lsp.DocumentSymbolParams
) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
    try:
        path = session.service.workspace.find(str(required_file(params.text_document.uri)))
        symbols = await session.service.index.outline(path)
    except OutriderError:
        return []
    documents = session.client_capabilities.text_document
    wishes = documents and documents.document_symbol
    if not (wishes and wishes.hierarchical_document_symbol_support):
        return await _flat(session, symbols)
    top: list[lsp.DocumentSymbol] = []
    around: list[tuple[Symbol, list[lsp.DocumentSymbol]]] = []
    for symbol, item in zip(symbols, await _items(session, symbols), strict=True):
        while around and not _holds(around[-1][0], symbol):
            around.pop()
        children: list[lsp.DocumentSymbol] = []
        name = symbol.name if around else symbol.qualified
        node = lsp.DocumentSymbol(
            name, item.kind, item.range, item.selection_range, children=children
        )
        (around[-1][1] if around else top).append(node)
        around.append((symbol, children))
    return top


async def workspace_symbols(
    session: Session, params: lsp.WorkspaceSymbolParams
) -> list[lsp.SymbolInformation]:
    found = await session.service.index.complete(params.query, WORKSPACE_SYMBOLS, files=False)
    return await _flat(session, found)


async def prepare_calls(
    session: Session, params: lsp.CallHierarchyPrepareParams
) -> list[lsp.CallHierarchyItem] | None:
    return (
        await _items(session, await _meant(session, params.text_document.uri, params.position))
        or None
    )


async def incoming_calls(
    session: Session, params: lsp.CallHierarchyIncomingCallsParams
) -> list[lsp.CallHierarchyIncomingCall]:
    calls: dict[tuple[Symbol, bool], list[Span]] = defaultdict(list)
    for symbol in await _item_meant(session, params.item):
        found = await session.service.index.callers(symbol)
        for call in (*found.confirmed, *found.possible):
            calls[call.within or _top_level(call.span), call.confirmed].append(call.span)
    return [lsp.CallHierarchyIncomingCall(*pair) for pair in await _calls(session, calls)]


async def outgoing_calls(
    session: Session, params: lsp.CallHierarchyOutgoingCallsParams
) -> list[lsp.CallHierarchyOutgoingCall]:
    calls: dict[tuple[Symbol, bool], list[Span]] = defaultdict(list)
    for symbol in await _item_meant(session, params.item):
        for call in await session.service.index.callees(symbol):
            for target in call.targets:
                calls[target, call.confirmed].append(call.span)
    return [lsp.CallHierarchyOutgoingCall(*pair) for pair in await _calls(session, calls)]


async def _meant(session: Session, uri: str, at: lsp.Position) -> list[Symbol]:
    workspace = session.service.workspace
    try:
        async with workspace.as_of_now():
            cursor = await asyncio.to_thread(
                session.positions.cursor, workspace, uri, at.line, at.character
            )
            path = workspace.find(str(cursor.file))
            return await session.service.index.definitions(path, cursor.line, cursor.column)
    except OutriderError:
        return []


async def _item_meant(session: Session, item: lsp.CallHierarchyItem) -> list[Symbol]:
    is_file = item.kind == lsp.SymbolKind.Module
    return [] if is_file else await _meant(session, item.uri, item.selection_range.start)


async def _locations(session: Session, spans: Iterable[Span]) -> list[lsp.Location]:
    return await asyncio.to_thread(session.positions.locations, session.service.workspace, spans)


async def _flat(session: Session, symbols: list[Symbol]) -> list[lsp.SymbolInformation]:
    places = await _locations(session, (symbol.span for symbol in symbols))
    return [
        lsp.SymbolInformation(
            location=place,
            name=symbol.name,
            kind=_KINDS[symbol.kind],
            container_name=symbol.qualified.rpartition(".")[0] or None,
        )
        for symbol, place in zip(symbols, places, strict=True)
    ]


async def _items(session: Session, symbols: list[Symbol]) -> list[lsp.CallHierarchyItem]:
    ends = [Span(symbol.path, symbol.last_line, 0, 2**31) for symbol in symbols]
    places = await _locations(session, [*(symbol.span for symbol in symbols), *ends])
    return [
        lsp.CallHierarchyItem(
            name=symbol.qualified,
            kind=_KINDS[symbol.kind],
            uri=place.uri,
            range=lsp.Range(lsp.Position(symbol.first_line - 1, 0), end.range.end),
            selection_range=place.range,
        )
        for symbol, place, end in zip(symbols, places, places[len(symbols) :], strict=False)
    ]


async def _calls(
    session: Session, calls: dict[tuple[Symbol, bool], list[Span]]
) -> list[tuple[lsp.CallHierarchyItem, list[lsp.Range]]]:
    items = await _items(session, [symbol for symbol, _ in calls])
    places = iter(await _locations(session, [span for spans in calls.values() for span in spans]))
    pairs = []
    for item, ((symbol, confirmed), spans) in zip(items, calls.items(), strict=True):
        item.detail = symbol.path if confirmed else f"possible · {symbol.path}"
        pairs.append((item, [place.range for place in islice(places, len(spans))]))
    return pairs


def _holds(outer: Symbol, inner: Symbol) -> bool:
    return inner.qualified.startswith(f"{outer.qualified}.") and inner.last_line <= outer.last_line


def _top_level(span: Span) -> Symbol:
    name = span.path.rpartition("/")[2]
    return Symbol(name, name, "module", Span(span.path, 1, 0, 0), 1, 1)
