/** Tells the user of a prompt that the hidden chat cannot show. */

import * as vscode from "vscode";
import { awaited } from "../shared/chat";
import type { Turn } from "../shared/messages";
import { unlinked } from "./errors";
import type { Sidebar } from "./sidebar";

export class Reminder {
  private told = "";

  constructor(private readonly sidebar: Sidebar) {}

  /** Once for each prompt. It offers no answer, since it cannot show what would be approved. */
  show(turns: Turn[]): void {
    const asking = awaited(turns);
    if (!asking || asking.key === this.told || this.sidebar.visible) return;
    const { prompt, key } = asking;
    this.told = key;
    const need = prompt.kind === "question" ? "has a question" : "needs your approval";
    void vscode.window
      .showInformationMessage(`Outrider ${need}: ${unlinked(prompt.title)}`, "Show")
      .then((chosen) => chosen && this.sidebar.focus());
  }
}
