/** What the next question will carry. */

import { posix } from "node:path";
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import { labelOf } from "../shared/chat";
import type { Attachment } from "../shared/messages";
import type { Completion } from "../shared/protocol";

export interface Attached {
  shown: Attachment;
  location: Location;
}

export class Attachments {
  private pinned: Attached[] = [];
  /** The key of the file or selection that the user took off. */
  private dismissed = "";

  constructor(private readonly changed: () => void) {}

  get all(): Attached[] {
    const current = inEditor();
    const wanted = current && current.shown.key !== this.dismissed;
    return unique([...(wanted ? [current] : []), ...this.pinned]);
  }

  mention({ uri, path, symbol, line, endLine }: Completion): void {
    const file = vscode.Uri.parse(uri);
    this.pin(
      symbol
        ? attached(file, path, "symbol", [line, endLine], symbol)
        : attached(file, path, "file"),
    );
  }

  /** Keeps the selection attached wherever the cursor goes next. */
  pinSelection(): void {
    const current = inEditor();
    if (!current) throw new Error("Select code in a file of the open folder first.");
    this.pin(current);
  }

  detach(key: string): void {
    this.pinned = this.pinned.filter(({ shown }) => shown.key !== key);
    if (inEditor()?.shown.key === key) this.dismissed = key;
    this.changed();
  }

  /** Mentions go with one question only. */
  take(): Attached[] {
    const all = this.all;
    this.pinned = [];
    return all;
  }

  /** Back to only the current file or selection. */
  reset(): void {
    this.pinned = [];
    this.dismissed = "";
    this.changed();
  }

  private pin(item: Attached): void {
    this.pinned = unique([...this.pinned, item]);
    this.changed();
  }
}

function inEditor(): Attached | undefined {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") return undefined;
  const { uri } = editor.document;
  if (!vscode.workspace.getWorkspaceFolder(uri)) return undefined;
  const path = vscode.workspace.asRelativePath(uri);
  const { start, end, isEmpty } = editor.selection;
  if (isEmpty) return attached(uri, path, "file");
  return attached(uri, path, "selection", [start.line + 1, end.line + (end.character ? 1 : 0)]);
}

function attached(
  file: vscode.Uri,
  path: string,
  kind: Attachment["kind"],
  lines?: [number, number],
  symbol?: string,
): Attached {
  const uri = file.toString();
  const name = posix.basename(path);
  // With no lines the range is empty, which names only the file.
  const [line, endLine] = lines ?? [1, 0];
  const label = symbol ?? (lines ? labelOf({ path: name, line, endLine }) : name);
  return {
    shown: { key: `${uri}#${line}-${endLine}`, label, path, kind },
    location: {
      uri,
      range: { start: { line: line - 1, character: 0 }, end: { line: endLine, character: 0 } },
    },
  };
}

function unique(items: Attached[]): Attached[] {
  return [...new Map(items.map((item) => [item.shown.key, item])).values()];
}
