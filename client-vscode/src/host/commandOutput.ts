/** A command's output as a read-only document, where long lines fit and Find works. */

import * as vscode from "vscode";
import type { Turn } from "../shared/messages";

const SCHEME = "outrider-output";

export class CommandOutput implements vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  /** The text of each document that has been opened, by its address's query. */
  private readonly texts = new Map<string, string>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.changes.event,
    provideTextDocumentContent: ({ query }) =>
      this.texts.get(query) ?? "Open this output again from Outrider's chat.",
  });

  async open(turn: Turn, id: number): Promise<void> {
    const { run } = turn;
    if (!run?.commands.some((command) => command.id === id)) return;
    const uri = uriOf(run.run, id);
    if (!this.texts.has(uri.query)) this.texts.set(uri.query, "");
    this.update([turn]);
    await vscode.window.showTextDocument(uri);
  }

  /** Keeps the opened documents up with commands that are still writing. */
  update(turns: Turn[]): void {
    if (!this.texts.size) return;
    for (const run of turns.flatMap((turn) => turn.run ?? [])) {
      for (const { id, command, output } of run.commands) {
        const [uri, text] = [uriOf(run.run, id), `$ ${command}\n${output}`];
        if ((this.texts.get(uri.query) ?? text) === text) continue;
        this.texts.set(uri.query, text);
        this.changes.fire(uri);
      }
    }
  }

  dispose(): void {
    this.provider.dispose();
    this.changes.dispose();
  }
}

function uriOf(run: string, id: number): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: "Command Output", query: `${run}/${id}` });
}
