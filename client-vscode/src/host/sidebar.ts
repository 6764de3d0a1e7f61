/** The webview that holds the chat. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { ToHost, ToSidebar } from "../shared/messages";

export const VIEW = "outrider.chat";

export class Sidebar implements vscode.WebviewViewProvider {
  private view: vscode.WebviewView | undefined;
  private loaded = false;
  private wantsFocus = false;

  constructor(
    private readonly dist: vscode.Uri,
    private readonly receive: (message: ToHost) => void,
    private readonly shown: () => void,
  ) {}

  get visible(): boolean {
    return this.view?.visible ?? false;
  }

  /** Marks the chat's icon in the activity bar, with this as its tooltip. */
  set badge(tooltip: string | undefined) {
    if (this.view) this.view.badge = { value: tooltip ? 1 : 0, tooltip: tooltip ?? "" };
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    view.webview.options = { enableScripts: true, localResourceRoots: [this.dist] };
    view.webview.onDidReceiveMessage((message: ToHost) => {
      this.loaded = true;
      this.receive(message);
      this.passFocus();
    });
    view.onDidChangeVisibility(this.shown);
    view.onDidDispose(() => {
      this.view = undefined;
      this.loaded = false;
    });
    view.webview.html = this.page(view.webview);
  }

  post(message: ToSidebar): void {
    if (this.view?.visible) void this.view.webview.postMessage(message);
  }

  /** Shows the chat, with the focus on any prompt, or else in its question box. */
  async focus(): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW}.focus`);
    this.wantsFocus = true;
    this.passFocus();
  }

  /** Shows the chat, and leaves the cursor where it is. */
  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${VIEW}.focus`, { preserveFocus: true });
  }

  private passFocus(): void {
    if (!this.loaded || !this.wantsFocus) return;
    this.wantsFocus = false;
    void this.view?.webview.postMessage({ type: "focus" } satisfies ToSidebar);
  }

  private page(webview: vscode.Webview): string {
    const nonce = randomUUID();
    const asset = (name: string) =>
      webview.asWebviewUri(vscode.Uri.joinPath(this.dist, name)).toString();
    const policy = [
      "default-src 'none'",
      `script-src 'nonce-${nonce}'`,
      `style-src ${webview.cspSource}`,
      `font-src ${webview.cspSource}`,
      "base-uri 'none'",
      "form-action 'none'",
    ];
    return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Outrider</title>
    <link rel="stylesheet" href="${asset("webview.css")}">
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${asset("webview.js")}"></script>
  </body>
</html>`;
  }
}
