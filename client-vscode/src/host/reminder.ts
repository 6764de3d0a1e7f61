/** Tells the user of a prompt that the hidden chat cannot show. */

import * as vscode from "vscode";
import type { Turn } from "../shared/messages";
import { unlinked } from "./errors";
import type { Sidebar } from "./sidebar";

export class Reminder {
  private told = "";

  constructor(private readonly sidebar: Sidebar) {}

  /** Once for each prompt. It offers no answer, since it cannot show what would be approved. */
  show(turns: Turn[]): void {
    const run = turns.find(({ run }) => run?.asking.length)?.run;
    const prompt = run?.asking[0];
    if (!prompt || this.sidebar.visible) return;
    const key = `${run.run}/${prompt.id}`;
    if (key === this.told) return;
    this.told = key;
    const need = prompt.kind === "question" ? "has a question" : "needs your approval";
    void vscode.window
      .showInformationMessage(`Outrider ${need}: ${unlinked(prompt.title)}`, "Show")
      .then((chosen) => chosen && this.sidebar.focus());
  }
}
