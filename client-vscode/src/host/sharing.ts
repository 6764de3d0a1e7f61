/** Copying and saving an answer. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Turn } from "../shared/messages";
import { linkFrom, toMarkdown } from "./markdown";

/** `page` is Markdown that the server wrote for the turn, as it does for a tour. */
export async function copy(turn: Turn, page?: string): Promise<void> {
  await vscode.env.clipboard.writeText(page ?? toMarkdown(turn, (uri) => uri));
}

/** Links are relative to the file, so that they also work in a preview and on a code host. */
export function save(turn: Turn, page?: string): Promise<void> {
  return saveAs(
    turn.question,
    (file) => page ?? toMarkdown(turn, (uri) => linkFrom(file.toString(), uri)),
  );
}

/** Asks where, then writes the file and opens it. */
export async function saveAs(title: string, markdown: (file: vscode.Uri) => string): Promise<void> {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["answer"];
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const file = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.joinPath(folder, `${words.join("-").slice(0, 50)}.md`),
    filters: { Markdown: ["md"] },
  });
  if (!file) return;
  await vscode.workspace.fs.writeFile(file, Buffer.from(markdown(file)));
  await vscode.window.showTextDocument(file);
}
