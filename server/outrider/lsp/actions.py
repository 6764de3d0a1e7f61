"""Code actions. Editors ask on every cursor move, so nothing here touches the disk or the index."""

from __future__ import annotations

from lsprotocol import types as lsp

from outrider.index.languages import language_of
from outrider.lsp.positions import file_of
from outrider.lsp.session import Session

EXPLORE = "Explore this symbol"


def code_actions(
    session: Session, params: lsp.CodeActionParams
) -> list[lsp.CodeAction | lsp.Command]:
    # Offered unasked, an action that fits everywhere would put a light bulb on every line.
    if params.context.only or params.context.trigger_kind == lsp.CodeActionTriggerKind.Automatic:
        return []
    file = file_of(params.text_document.uri)
    path = file and session.service.workspace.path(file)
    if not path or language_of(path) is None:
        return []
    argument = {"uri": params.text_document.uri, "position": params.range.start}
    command = lsp.Command(title=EXPLORE, command="outrider.exploreSymbol", arguments=[argument])
    documents = session.client_capabilities.text_document
    if documents and documents.code_action and documents.code_action.code_action_literal_support:
        return [lsp.CodeAction(title=EXPLORE, command=command)]
    return [command]
