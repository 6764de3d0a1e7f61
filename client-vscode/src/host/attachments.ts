/** What the next question will carry. */

import { posix } from "node:path";
import * as vscode from "vscode";
import { labelOf } from "../shared/chat";
import type { Attachment } from "../shared/messages";
import type { Completion, GivenLocation } from "../shared/protocol";
import { followLines, type LineRange } from "./followLines";

export interface Attached {
  shown: Attachment;
  location: GivenLocation;
}

/** A file, or some of its lines. */
interface Place {
  file: vscode.Uri;
  path: string;
  lines?: LineRange;
  symbol?: string;
}

/** A place that stays attached wherever the cursor goes. */
interface Pin {
  picked: Place;
  /** The file's text when its lines were picked. */
  text: Promise<string | undefined>;
  /** Undefined while the lines are deleted. Undo brings them back. */
  now: Place | undefined;
}

export class Attachments {
  private pins: Pin[] = [];
  /** The key of the file or selection that the user took off. */
  private dismissed = "";

  constructor(private readonly changed: () => void) {}

  get all(): Attached[] {
    const current = inEditor();
    const wanted = current && keyOf(current) !== this.dismissed ? current : undefined;
    const places = [wanted, ...this.pins.map(({ now }) => now)].filter((place) => !!place);
    return [...new Map(places.map((place) => [keyOf(place), attached(place)])).values()];
  }

  mention({ uri, path, symbol, line, endLine }: Completion): void {
    const file = vscode.Uri.parse(uri);
    this.pin(symbol ? { file, path, lines: [line, endLine], symbol } : { file, path });
  }

  /** Keeps the selection attached wherever the cursor goes next. */
  pinSelection(): void {
    const current = inEditor();
    if (!current) throw new Error("Select code in a file of the open folder first.");
    this.pin(current);
  }

  detach(key: string): void {
    this.pins = this.pins.filter(({ now }) => !now || keyOf(now) !== key);
    const current = inEditor();
    if (current && keyOf(current) === key) this.dismissed = key;
    this.changed();
  }

  /** Moves what is pinned in `file`, or in every file, to where its lines are now. */
  async follow(file?: vscode.Uri): Promise<void> {
    for (const pin of this.pins) {
      const { picked } = pin;
      if (!picked.lines || (file && file.toString() !== picked.file.toString())) continue;
      const [before, after] = [await pin.text, await textOf(picked.file)];
      if (before === undefined || after === undefined) continue;
      const lines = followLines(before, after, picked.lines);
      pin.now = lines && { ...picked, lines };
      this.changed();
    }
  }

  /** Hands over all that is attached. Mentions go with one question only. */
  async take(): Promise<Attached[]> {
    await this.follow(); // A file that is in no editor changes with no event.
    const all = this.all;
    this.pins = [];
    return all;
  }

  /** Back to only the current file or selection. */
  reset(): void {
    this.pins = [];
    this.dismissed = "";
    this.changed();
  }

  private pin(picked: Place): void {
    const text = picked.lines ? textOf(picked.file) : Promise.resolve(undefined);
    this.pins.push({ picked, text, now: picked });
    this.changed();
  }
}

function inEditor(): Place | undefined {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") return undefined;
  const file = editor.document.uri;
  if (!vscode.workspace.getWorkspaceFolder(file)) return undefined;
  const path = vscode.workspace.asRelativePath(file);
  const { start, end, isEmpty } = editor.selection;
  if (isEmpty) return { file, path };
  return { file, path, lines: [start.line + 1, end.line + (end.character ? 1 : 0)] };
}

/** Undefined for a file that is gone, which the server will report. */
async function textOf(file: vscode.Uri): Promise<string | undefined> {
  return vscode.workspace.openTextDocument(file).then(
    (document) => document.getText(),
    () => undefined,
  );
}

function keyOf({ file, lines }: Place): string {
  return `${file.toString()}#${lines?.join("-") ?? ""}`;
}

function attached(place: Place): Attached {
  const { file, path, lines, symbol } = place;
  const name = posix.basename(path);
  // With no lines the range is empty, which names only the file.
  const [line, endLine] = lines ?? [1, 0];
  const label = symbol ?? (lines ? labelOf({ path: name, line, endLine }) : name);
  const kind = symbol ? "symbol" : lines ? "selection" : "file";
  const range = { start: { line: line - 1, character: 0 }, end: { line: endLine, character: 0 } };
  return {
    shown: { key: keyOf(place), label, path, kind },
    location: { uri: file.toString(), range, label, kind },
  };
}
