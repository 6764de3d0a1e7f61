/** The status bar item: the server, the running children or the index, whichever matters most. */

import * as vscode from "vscode";
import { awaited, counted, isLive } from "../shared/chat";
import type { Chat } from "../shared/messages";
import type { IndexState } from "../shared/protocol";

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Right,
  );

  constructor() {
    this.item.name = "Outrider";
    this.item.command = "outrider.openChat";
  }

  show(chat: Chat, index: IndexState | null): void {
    const [icon, brief, detail] = describe(chat, index);
    this.item.text = `$(${icon}) Outrider${brief && `: ${brief}`}`;
    this.item.tooltip = detail;
    this.item.accessibilityInformation = { label: `Outrider: ${detail}`, role: "button" };
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}

function describe(
  { server, turns, paused }: Chat,
  index: IndexState | null,
): [string, string, string] {
  const spin = "loading~spin";
  if (server.state === "failed") return ["error", "stopped", server.message];
  if (server.state === "starting" || !index) return [spin, "starting", server.message];
  if (awaited(turns)) return ["bell-dot", "waiting for you", "Waiting for your answer"];

  const skipped = Object.keys(index.skipped).length;
  const files = counted(index.files, "file");
  const detail = index.ready
    ? `${files} indexed${skipped ? `, ${skipped} skipped` : ""}`
    : `Indexing: ${index.parsed} of ${index.parsable} source files parsed. You can already ask.`;
  const runs = turns.flatMap(({ run }) => (run && isLive(run) ? [run] : []));
  if (runs.length) {
    const count = runs
      .flatMap((run) => run.children)
      .filter(({ status }) => status === "running").length;
    const idle = paused ? "paused" : "answering";
    const doing = count ? `${counted(count, "child", "children")} running` : idle;
    return [paused ? "debug-pause" : spin, doing, `${doing}. ${detail}`];
  }
  if (index.ready) return ["telescope", files, detail];
  return [spin, `indexing ${Math.floor((100 * index.parsed) / (index.parsable || 1))}%`, detail];
}
