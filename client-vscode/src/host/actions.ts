/** What starts in the editor and runs in the sidebar. */

import * as vscode from "vscode";
import type { ChatHost } from "./chat";

export async function exploreSymbol(chat: ChatHost): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file")
    throw new Error("Put the cursor on a name in a saved file first.");
  const { document } = editor;
  const at = editor.selection.start;
  const word = document.getWordRangeAtPosition(at);
  const name = word
    ? document.getText(word)
    : `${vscode.workspace.asRelativePath(document.uri)}:${at.line + 1}`;
  chat.citations.clear();
  void chat.conversation.explore(name, document.uri.toString(), at);
  await chat.sidebar.reveal();
}

export async function showImpact(chat: ChatHost, base?: string): Promise<void> {
  chat.citations.clear();
  void chat.conversation.impact(base);
  await chat.sidebar.reveal();
}

export async function showImpactAgainst(chat: ChatHost): Promise<void> {
  const base = await vscode.window.showInputBox({
    prompt: "The branch or commit to compare with. HEAD gives only what is not committed.",
    placeHolder: "origin/main",
  });
  if (base !== undefined) await showImpact(chat, base.trim() || undefined);
}

export async function takeTour(chat: ChatHost, topic?: string): Promise<void> {
  void chat.touring.take(topic);
  await chat.sidebar.reveal();
}

export async function tourOneFlow(chat: ChatHost): Promise<void> {
  const topic = await vscode.window.showInputBox({
    prompt: "The flow to walk through: a few words, a URL, a table, an event or a symbol.",
    placeHolder: "checkout",
  });
  if (topic !== undefined) await takeTour(chat, topic.trim() || undefined);
}

export async function askAboutSelection(chat: ChatHost): Promise<void> {
  chat.unfollow();
  chat.attachments.pinSelection();
  await chat.sidebar.focus();
}

/** These are not asked of the server, so that they are there while it starts or is being set up. */
export const codeActions: vscode.CodeActionProvider = {
  provideCodeActions(document, range, { only, triggerKind }) {
    // Offered unasked, they would put a light bulb on every line.
    if (only || triggerKind !== vscode.CodeActionTriggerKind.Invoke) return [];
    if (!vscode.workspace.getWorkspaceFolder(document.uri)) return [];
    const explore = codeAction("Explore this symbol", "outrider.exploreThisSymbol");
    const ask = codeAction("Ask about selection", "outrider.askAboutSelection");
    return range.isEmpty ? [explore] : [explore, ask];
  },
};

function codeAction(title: string, command: string): vscode.CodeAction {
  const action = new vscode.CodeAction(title, vscode.CodeActionKind.Empty);
  action.command = { title, command };
  return action;
}
