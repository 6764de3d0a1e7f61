"""Which handler answers which message."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, BinaryIO, NoReturn

from lsprotocol import types as lsp

from outrider.base.errors import OutriderError
from outrider.base.uris import file_of
from outrider.lsp import actions, commands, navigation, relay, reports, stdio
from outrider.lsp.positions import Positions
from outrider.lsp.session import Session

_Handlers = dict[str, Callable[[Session, Any], object]]


def serve(flags: Mapping[str, object], messages: Iterator[object], stdout: BinaryIO) -> NoReturn:
    session = Session(flags)
    handlers: _Handlers = {
        lsp.INITIALIZE: _initialize,
        lsp.INITIALIZED: _initialized,
        lsp.SHUTDOWN: _shutdown,
        lsp.WORKSPACE_DID_CHANGE_CONFIGURATION: _configuration_changed,
        lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: _folders_changed,
        lsp.TEXT_DOCUMENT_DID_OPEN: _text_changed,
        lsp.TEXT_DOCUMENT_DID_CHANGE: _text_changed,
        lsp.TEXT_DOCUMENT_DID_SAVE: _saved_or_closed,
        lsp.TEXT_DOCUMENT_DID_CLOSE: _saved_or_closed,
        lsp.TEXT_DOCUMENT_CODE_ACTION: actions.code_actions,
        lsp.TEXT_DOCUMENT_DOCUMENT_LINK: reports.document_links,
        relay.PART: _model_part,
    }
    for method, handler in handlers.items():
        session.feature(method)(handler)
    # pygls's own dispatch lets a command run on after `$/cancelRequest`. Registering a command
    # with it only puts the name in the server's capabilities.
    for name, (_, command) in commands.COMMANDS.items():
        session.command(name)(command)
    execute = partial(commands.execute, session)
    session.protocol.fm.add_builtin_feature(lsp.WORKSPACE_EXECUTE_COMMAND, execute)
    stdio.serve(session, session.close, messages, stdout)


def _initialize(session: Session, params: lsp.InitializeParams) -> None:
    options = params.initialization_options
    session.positions = Positions(session.workspace.position_encoding or "utf-16")
    wishes = options if isinstance(options, dict) else {}
    session.wants_events = wishes.get("events") is True
    session.wants_child_progress = wishes.get("childProgress") is not False
    session.saves = wishes.get("save") is True
    session.configure(options)
    on_reports: _Handlers = {lsp.TEXT_DOCUMENT_DEFINITION: reports.definition}
    if wishes.get("listCitations") is True:
        on_reports[lsp.TEXT_DOCUMENT_REFERENCES] = reports.citations
    for method, handler in (on_reports | _navigation(session)).items():
        session.feature(method)(handler)
    if not session.workspace.folders and (root := session.workspace.root_uri):
        session.workspace.add_folder(lsp.WorkspaceFolder(root, ""))
    _folders_changed(session, params)


def _navigation(session: Session) -> _Handlers:
    """Off unless asked for, since it would double the results of the user's usual server."""
    with contextlib.suppress(OutriderError):  # a bad setting has been reported
        if session.settings().navigation:
            return {
                lsp.TEXT_DOCUMENT_DEFINITION: _definition,
                lsp.TEXT_DOCUMENT_REFERENCES: _references,
                lsp.TEXT_DOCUMENT_IMPLEMENTATION: navigation.implementation,
                lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: navigation.document_symbols,
                lsp.WORKSPACE_SYMBOL: navigation.workspace_symbols,
                lsp.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: navigation.prepare_calls,
                lsp.CALL_HIERARCHY_INCOMING_CALLS: navigation.incoming_calls,
                lsp.CALL_HIERARCHY_OUTGOING_CALLS: navigation.outgoing_calls,
            }
    return {}


async def _definition(session: Session, params: lsp.DefinitionParams) -> object:
    return reports.definition(session, params) or await navigation.definition(session, params)


async def _references(session: Session, params: lsp.ReferenceParams) -> object:
    return reports.citations(session, params) or await navigation.references(session, params)


def _initialized(session: Session, _: object) -> None:
    session.announce_index()


async def _shutdown(session: Session, _: None) -> None:
    await session.close()


def _configuration_changed(session: Session, params: lsp.DidChangeConfigurationParams) -> None:
    session.configure(params.settings)


def _folders_changed(session: Session, _: object) -> None:
    files = (file_of(folder.uri) for folder in session.workspace.folders.values())
    session.open_folders([file for file in files if file])


def _text_changed(
    session: Session, params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams
) -> None:
    session.sync(params.text_document.uri)


def _model_part(session: Session, params: object) -> None:
    session.relay.receive(params)


def _saved_or_closed(
    session: Session, params: lsp.DidSaveTextDocumentParams | lsp.DidCloseTextDocumentParams
) -> None:
    if file := file_of(params.text_document.uri):
        for service in session.services:
            service.workspace.close_buffer(file)
