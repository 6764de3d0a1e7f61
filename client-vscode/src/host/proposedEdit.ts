/** The edit that awaits approval, in VS Code's diff editor. */

import { posix } from "node:path";
import * as vscode from "vscode";
import { awaited } from "../shared/chat";
import type { Turn } from "../shared/messages";

const SCHEME = "outrider-edit";

export class ProposedEdit implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) => this.texts.get(query) ?? "",
  });

  /** Leaves the focus on the prompt, where the edit is approved. */
  async open(turns: Turn[]): Promise<void> {
    const asking = awaited(turns);
    if (!asking?.prompt.change) return;
    const { path, before, after } = asking.prompt.change;
    const side = (name: string, text: string) => {
      const query = `${asking.key}/${name}`;
      this.texts.set(query, text);
      return vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
    };
    await vscode.commands.executeCommand(
      "vscode.diff",
      side("before", before ?? ""),
      side("after", after),
      `${posix.basename(path)} (Proposed Edit)`,
      { preserveFocus: true, preview: true } satisfies vscode.TextDocumentShowOptions,
    );
    this.closeUnless(awaited(turns)?.key); // It may have been answered meanwhile.
  }

  /** Closes the diff once its prompt is no longer the one awaited. */
  closeUnless(key: string | undefined): void {
    const { tabGroups } = vscode.window;
    const isOver = (query: string) => key === undefined || !query.startsWith(`${key}/`);
    for (const query of this.texts.keys()) if (isOver(query)) this.texts.delete(query);
    const over = tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(({ input }) => {
        const uri = input instanceof vscode.TabInputTextDiff ? input.modified : undefined;
        return uri?.scheme === SCHEME && isOver(uri.query);
      });
    if (over.length) void tabGroups.close(over, true);
  }

  dispose(): void {
    this.provider.dispose();
  }
}
