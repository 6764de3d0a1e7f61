/** Connects the parts to VS Code. */

import * as vscode from "vscode";
import {
  askAboutSelection,
  codeActions,
  exploreSymbol,
  showImpact,
  showImpactAgainst,
  takeTour,
  tourOneFlow,
} from "./actions";
import { ChatHost } from "./chat";
import { chooseModel, enterKey, forgetKeys } from "./chooseModel";
import { showHistory } from "./history";
import { startSweep } from "./sweep";
import { offerMcpServers } from "./mcp";
import { reporting } from "./reporting";
import { Server } from "./server";
import { VIEW } from "./sidebar";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Outrider", { log: true });
  const server = (running = new Server(context, log));
  const chat = new ChatHost(server, context, () => void settle());

  // New settings take a new process. That waits for any run, and for all of a choice to be saved.
  let choosing = 0;
  const settle = reporting(async () => {
    const outdated = await server.isOutdated();
    if (choosing || chat.conversation.busy) return;
    if (outdated) return server.start();
    if (server.paused && server.state.state === "ready") await server.setPaused(false);
    await server.refresh();
  });

  const choose = async (choice: Promise<void>) => {
    choosing += 1;
    await choice.finally(() => (choosing -= 1));
    void settle();
  };

  const commands: Record<string, (...args: never[]) => unknown> = {
    openChat: () => chat.sidebar.focus(),
    newChat: () => chat.reset(),
    showHistory: () => showHistory(server, chat),
    chooseModel: () => choose(chooseModel(context.secrets)),
    enterKey: (provider: string) => choose(enterKey(context.secrets, provider)),
    forgetKeys: () => forgetKeys(context.secrets),
    exploreThisSymbol: () => exploreSymbol(chat),
    askAboutSelection: () => askAboutSelection(chat),
    showImpact: () => showImpact(chat),
    showImpactAgainst: () => showImpactAgainst(chat),
    startSweep: () => startSweep(chat),
    takeTour: () => takeTour(chat),
    tourOneFlow: () => tourOneFlow(chat),
    nextCitation: () => chat.citations.step(chat.conversation.turns, 1),
    previousCitation: () => chat.citations.step(chat.conversation.turns, -1),
    restartServer: () => server.start("Restarting…"),
    showLog: () => {
      log.show();
    },
    openSettings: (setting: unknown) =>
      // On a remote, machine settings are neither shown nor read under User.
      vscode.commands.executeCommand(
        `workbench.action.${vscode.env.remoteName ? "openRemoteSettings" : "openSettings"}`,
        { query: typeof setting === "string" ? `@id:${setting}` : `@ext:${context.extension.id}` },
      ),
  };

  context.subscriptions.push(
    log,
    chat,
    ...offerMcpServers(server),
    ...Object.entries(commands).map(([name, action]) =>
      vscode.commands.registerCommand(`outrider.${name}`, reporting(action)),
    ),
    vscode.window.registerWebviewViewProvider(VIEW, chat.sidebar, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    vscode.languages.registerCodeActionsProvider({ scheme: "file" }, codeActions),
    vscode.window.onDidChangeActiveTextEditor(chat.changed),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor === vscode.window.activeTextEditor) chat.changed();
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) =>
      chat.attachments.follow(document.uri),
    ),
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      chat.changed();
      void settle();
    }),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (!["outrider", "http"].some((section) => event.affectsConfiguration(section))) return;
      chat.changed();
      void settle();
    }),
    context.secrets.onDidChange(settle),
  );
  void server.start();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
