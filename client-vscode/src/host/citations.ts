/** Opening citations, findings and edited files, and stepping through citations. */

import * as vscode from "vscode";
import { labelOf } from "../shared/chat";
import type { Chat, Cited, Turn } from "../shared/messages";
import type { Citation, Drift, Finding } from "../shared/protocol";
import type { Server } from "./server";
import { allCitations, readCitations } from "./turns";

/** More than this may not fit the editor, so they are shown from their start. */
const MANY_LINES = 20;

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

  private readonly staleMark = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    after: {
      contentText: "The cited lines have changed",
      color: new vscode.ThemeColor("editorWarning.foreground"),
      fontStyle: "italic",
      margin: "0 0 0 2em",
    },
  });

  constructor(
    private readonly server: Server,
    private readonly changed: () => void,
  ) {}

  /** Does nothing unless the turn has such a citation, and it was read. */
  async open(turn: Turn, cited: Cited): Promise<void> {
    const citation = allCitations(turn).find((other) => other.verified && isSame(other, cited));
    if (!citation?.uri) return;
    this.clear();
    const opening = (this.current = { turn: turn.id, citation });
    await this.follow(turn, [citation]);
    const document = await documentAt(citation.path, citation.uri);
    if (this.current !== opening) return;
    const { line, endLine, moved, stale } = citation;
    await this.showLines(document, line + moved, endLine + moved, stale);
  }

  /** Brings citations of a turn up to date with where their lines are now. */
  async follow(turn: Turn, citations = readCitations(turn)): Promise<void> {
    await Promise.all(
      citations.map(async (citation) => {
        const drift = await this.drift(citation);
        for (const other of allCitations(turn))
          if (isSame(other, citation)) Object.assign(other, drift);
      }),
    );
    this.changed();
  }

  async openFinding(finding: Finding): Promise<void> {
    const { moved = 0, stale = finding.stale } = (await this.drift(finding)) ?? {};
    const [line, endLine] = [finding.line + moved, finding.endLine + moved];
    Object.assign(finding, { line, endLine, stale });
    this.clear();
    await this.showLines(await documentAt(finding.path, finding.uri), line, endLine, stale);
  }

  /** `path` is the server's name for it, which only the server can turn into an address. */
  async openFile(path: string): Promise<void> {
    const found = await this.server.call("complete", { query: path });
    const file = found.find((item) => item.symbol === null && item.path === path);
    if (!file) throw gone(path);
    await vscode.window.showTextDocument(await documentAt(path, file.uri));
  }

  /** Shows a step of a tour, if the turn has that step. */
  async openStep(turn: Turn, step: number): Promise<void> {
    const citation = turn.run?.steps[step]?.citation;
    if (!citation) return;
    turn.step = step;
    await this.open(turn, citation);
  }

  /**
   * Goes round the turn whose citation was last opened, or else the latest that has any.
   * In a tour, it goes round the steps.
   */
  async step(turns: Turn[], by: 1 | -1): Promise<void> {
    const { current } = this;
    const turn =
      turns.find(({ id }) => id === current?.turn) ??
      turns.findLast((turn) => readCitations(turn).length);
    if (!turn) throw new Error("There are no citations yet. Ask a question first.");
    const steps = turn.run?.steps.length;
    if (steps) return this.openStep(turn, (turn.step + steps + (current ? by : 0)) % steps);
    const all = readCitations(turn);
    const at = all.findIndex((other) => current && labelOf(other) === labelOf(current.citation));
    const next = all.at(at < 0 ? Math.min(by, 0) : (at + by) % all.length);
    if (next) await this.open(turn, next);
  }

  clear(): void {
    this.current = null;
    for (const editor of vscode.window.visibleTextEditors) {
      for (const mark of [this.mark, this.staleMark]) editor.setDecorations(mark, []);
    }
    this.changed();
  }

  dispose(): void {
    this.mark.dispose();
    this.staleMark.dispose();
  }

  private async showLines(
    document: vscode.TextDocument,
    line: number,
    endLine: number,
    stale: boolean,
  ): Promise<void> {
    const start = new vscode.Position(Math.min(line, document.lineCount) - 1, 0);
    const editor = await vscode.window.showTextDocument(document, {
      selection: new vscode.Range(start, start),
      preserveFocus: true,
    });
    const lines = new vscode.Range(start, start.translate(stale ? 0 : endLine - line));
    editor.setDecorations(stale ? this.staleMark : this.mark, [lines]);
    const { AtTop, InCenterIfOutsideViewport } = vscode.TextEditorRevealType;
    editor.revealRange(lines, endLine - line > MANY_LINES ? AtTop : InCenterIfOutsideViewport);
  }

  /** How the lines stand now. Undefined with no server, when what was last known stands. */
  private async drift(place: Citation | Finding): Promise<Drift | undefined> {
    const { path, line, endLine, fingerprint } = place;
    if (!fingerprint || this.server.state.state !== "ready") return undefined;
    return this.server.call("locate", { path, line, endLine, fingerprint });
  }
}

/** Across an edit, a run can cite different code under one label. */
function isSame(one: Cited, other: Cited): boolean {
  return labelOf(one) === labelOf(other) && one.fingerprint === other.fingerprint;
}

function documentAt(path: string, uri: string): Thenable<vscode.TextDocument> {
  return vscode.workspace
    .openTextDocument(vscode.Uri.parse(uri))
    .then(undefined, (cause: unknown) => {
      throw gone(path, cause);
    });
}

function gone(path: string, cause?: unknown): Error {
  return new Error(`${path} has been moved or deleted, or cannot be read.`, { cause });
}
