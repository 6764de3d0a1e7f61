/** What starts in the editor and runs in the sidebar. */

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import type { ChatHost } from "./chat";

/** The server's code action passes a place. The context menu passes a `Uri`, and keys nothing. */
export async function exploreSymbol(
  chat: ChatHost,
  given?: vscode.Uri | { uri: string; position: Position },
): Promise<void> {
  const place = given && "position" in given ? given : undefined;
  const editor = vscode.window.activeTextEditor;
  const document = place
    ? await vscode.workspace.openTextDocument(vscode.Uri.parse(place.uri))
    : editor?.document;
  const at = place?.position ?? editor?.selection.start;
  const word = at && document?.getWordRangeAtPosition(new vscode.Position(at.line, at.character));
  if (!at || document?.uri.scheme !== "file")
    throw new Error("Put the cursor on a name in a saved file first.");
  const name = word
    ? document.getText(word)
    : `${vscode.workspace.asRelativePath(document.uri)}:${at.line + 1}`;
  chat.citations.clear();
  void chat.conversation.explore(name, document.uri.toString(), at);
  await chat.sidebar.reveal();
}

export async function askAboutSelection(chat: ChatHost): Promise<void> {
  chat.attachments.pinSelection();
  await chat.sidebar.focus();
}

/** "Explore this symbol" comes from the server. */
export const codeActions: vscode.CodeActionProvider = {
  provideCodeActions(_document, range, { only, triggerKind }) {
    // Offered unasked, it would put a light bulb on every selection.
    if (range.isEmpty || only || triggerKind !== vscode.CodeActionTriggerKind.Invoke) return [];
    const action = new vscode.CodeAction("Ask about selection", vscode.CodeActionKind.Empty);
    action.command = { title: action.title, command: "outrider.askAboutSelection" };
    return [action];
  },
};
