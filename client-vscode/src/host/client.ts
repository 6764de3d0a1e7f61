/** The language client for one server process. */

import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  type InitializeParams,
} from "vscode-languageclient/node";
import type { FromServer, ModelPart, Replies } from "../shared/protocol";
import { modelInfo, relay } from "./relay";
import { saveIfSame } from "./saving";
import type { Program } from "./setup/platforms";
import type { Place } from "./setup/programs";

export class Client extends LanguageClient {
  constructor(
    readonly program: Program & Place,
    log: vscode.LogOutputChannel,
  ) {
    const { command, args, cwd, env } = program;
    super(
      "outrider",
      "Outrider",
      { command, args: [...args, "serve"], options: { cwd, env } },
      {
        documentSelector: [{ scheme: "file" }],
        initializationOptions: { events: true, save: true },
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
    this.serve("outrider/model", (request, token) =>
      relay(request, token, (part: ModelPart) =>
        this.sendNotification("outrider/modelPart", { id: request.id, part }),
      ),
    );
    this.serve("outrider/modelInfo", ({ model }) => modelInfo(model));
    this.serve("outrider/save", async ({ uri, text }) => ({ saved: await saveIfSame(uri, text) }));
  }

  private serve<Method extends keyof Replies>(
    method: Method,
    reply: (
      params: FromServer[Method],
      token: vscode.CancellationToken,
    ) => Promise<Replies[Method]>,
  ): void {
    this.onRequest(method, reply);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    // The sidebar and the status bar item already show all that progress bars would.
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: false };
  }
}
