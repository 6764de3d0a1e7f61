/** Starting a sweep: which items, and what to ask about each. */

import * as vscode from "vscode";
import type { ChatHost } from "./chat";

const SYMBOL = "A name, or Class.method";
const SETS = [
  { label: "Routes", over: "routes" },
  { label: "This branch's changes", over: "changes" },
  { label: "Callers of…", over: "callers", prompt: SYMBOL },
  { label: "Implementations of…", over: "implementations", prompt: SYMBOL },
  { label: "Files that match…", over: "files", prompt: "A glob, such as src/api/**/*.ts" },
  { label: "Lines that match…", over: "matches", prompt: "A regular expression" },
];

export async function startSweep(chat: ChatHost): Promise<void> {
  const set = await vscode.window.showQuickPick(SETS, { placeHolder: "What to go through" });
  if (!set) return;
  const argument = set.prompt && (await vscode.window.showInputBox({ prompt: set.prompt }));
  if (set.prompt && !argument) return;
  const question = await vscode.window.showInputBox({
    prompt: "What to ask about each item",
    placeHolder: "Does it check that the user owns the record?",
    ignoreFocusOut: true,
  });
  if (!question?.trim()) return;
  chat.citations.clear();
  void chat.conversation.sweep(question, argument ? `${set.over}:${argument}` : set.over);
  await chat.sidebar.reveal();
}
