/** The language client for one server process. */

import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  type InitializeParams,
} from "vscode-languageclient/node";
import type { ModelPartParams, ModelRequest } from "../shared/protocol";
import { relay } from "./relay";
import type { Program } from "./setup/platforms";
import type { Place } from "./setup/programs";

export class Client extends LanguageClient {
  constructor({ command, args, cwd, env }: Program & Place, log: vscode.LogOutputChannel) {
    super(
      "outrider",
      "Outrider",
      { command, args: [...args, "serve"], options: { cwd, env } },
      {
        documentSelector: [{ scheme: "file" }],
        initializationOptions: { events: true },
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        // `Server` restarts a crashed process, with a new client.
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => ({
            action: CloseAction.DoNotRestart,
            handled: true,
            message: "The server exited.",
          }),
        },
        // The extension offers the same action itself.
        middleware: { provideCodeActions: () => [] },
      },
    );
    this.onRequest("outrider/model", (request: ModelRequest, token: vscode.CancellationToken) =>
      relay(request, token, (part) =>
        this.sendNotification("outrider/modelPart", {
          id: request.id,
          part,
        } satisfies ModelPartParams),
      ),
    );
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    // The sidebar and the status bar item already show all that progress bars would.
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: false };
  }
}
