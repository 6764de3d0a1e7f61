/** Saves a buffer for the server, since LSP has no way to ask for that. */

import * as vscode from "vscode";

/** Saves nothing unless the buffer holds exactly `text`, so newer typing is never saved unseen. */
export async function saveIfSame(uri: string, text: string): Promise<boolean> {
  const file = vscode.Uri.parse(uri).toString();
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === file);
  if (!document) return true;
  if (document.getText().replaceAll("\r\n", "\n") !== text) return false;
  return !document.isDirty || document.save();
}
