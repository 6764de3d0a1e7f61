import * as vscode from "vscode";
import { messageOf, unlinked } from "./errors";

/** `action`, with any failure shown to the user. */
export function reporting<Args extends unknown[]>(
  action: (...args: Args) => unknown,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    try {
      await action(...args);
    } catch (error) {
      void vscode.window.showErrorMessage(`Outrider: ${unlinked(messageOf(error))}`);
    }
  };
}

export function reportServerFailure(message: string): void {
  const actions = [
    { title: "Try Again", command: "outrider.restartServer" },
    { title: "Settings", command: "outrider.openSettings" },
    { title: "Show Log", command: "outrider.showLog" },
  ];
  void vscode.window
    .showErrorMessage(unlinked(message), ...actions)
    .then((action) => action && vscode.commands.executeCommand(action.command));
}
