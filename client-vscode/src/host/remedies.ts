/** What the button beside a failure does. */

import * as vscode from "vscode";
import { settingFor } from "../shared/chat";
import type { Remedy } from "../shared/protocol";

export async function applyRemedy(remedy: Remedy): Promise<void> {
  const { executeCommand } = vscode.commands;
  const setting = settingFor(remedy);
  if (setting) await executeCommand("outrider.openSettings", setting);
  else if (remedy.kind === "key") await executeCommand("outrider.enterKey", remedy.name);
  else await executeCommand("outrider.chooseModel");
}
