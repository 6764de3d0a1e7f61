/** Opening citations, and stepping through them. */

import * as vscode from "vscode";
import type { Chat, Turn } from "../shared/messages";
import type { Citation } from "../shared/protocol";
import { labelOf, readCitations } from "./turns";

export class Citations implements vscode.Disposable {
  current: Chat["current"] = null;
  // A selection would attach itself to the next question, so the lines are only marked.
  private readonly mark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.rangeHighlightBackground"),
    borderColor: new vscode.ThemeColor("focusBorder"),
    borderStyle: "solid",
    borderWidth: "0 0 0 2px",
  });

  constructor(private readonly changed: () => void) {}

  /** Does nothing unless the turn has such a citation, and it was read. */
  async open(turn: Turn, place: Pick<Citation, "path" | "line" | "endLine">): Promise<void> {
    const citation = readCitations(turn).find((other) => labelOf(other) === labelOf(place));
    if (!citation?.uri) return;
    this.clear();
    this.current = { turn: turn.id, citation };
    const start = new vscode.Position(citation.line - 1, 0);
    const editor = await vscode.window.showTextDocument(vscode.Uri.parse(citation.uri), {
      selection: new vscode.Range(start, start),
      preserveFocus: true,
    });
    const lines = new vscode.Range(start, start.with(citation.endLine - 1));
    editor.setDecorations(this.mark, [lines]);
    editor.revealRange(lines, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  /** Goes round the turn whose citation was last opened, or else the latest that has any. */
  async step(turns: Turn[], by: 1 | -1): Promise<void> {
    const { current } = this;
    const turn =
      turns.find(({ id }) => id === current?.turn) ??
      turns.findLast((turn) => readCitations(turn).length);
    if (!turn) throw new Error("There are no citations yet. Ask a question first.");
    const all = readCitations(turn);
    const at = all.findIndex((other) => current && labelOf(other) === labelOf(current.citation));
    const next = all.at(at < 0 ? Math.min(by, 0) : (at + by) % all.length);
    if (next) await this.open(turn, next);
  }

  clear(): void {
    this.current = null;
    for (const editor of vscode.window.visibleTextEditors) editor.setDecorations(this.mark, []);
    this.changed();
  }

  dispose(): void {
    this.mark.dispose();
  }
}
