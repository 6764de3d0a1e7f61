/** The list of stored conversations, from which one is opened, exported or deleted. */

import * as vscode from "vscode";
import { counted } from "../shared/chat";
import type { Summary } from "../shared/protocol";
import { ago } from "./ago";
import type { ChatHost } from "./chat";
import { unlinked } from "./errors";
import type { Server } from "./server";
import { saveAs } from "./sharing";

type Action = "open" | "export" | "delete";
type Button = vscode.QuickInputButton & { action: Action };
type Item = vscode.QuickPickItem & { summary: Summary };

export async function showHistory(server: Server, chat: ChatHost): Promise<void> {
  for (;;) {
    const chosen = await choose(server.call("conversations", {}), chat.conversation.current);
    if (!chosen) return;
    const { conversation, title } = chosen.summary;
    if (chosen.action === "open") return chat.open(conversation);
    if (chosen.action === "export") {
      const markdown = await server.call("export", { conversation });
      return saveAs(title, () => markdown);
    }
    if (await confirmDeletion(title)) await chat.conversation.delete(conversation);
  }
}

/** The list opens at once, since the server may still be starting. */
async function choose(
  summaries: Promise<Summary[]>,
  current: string | undefined,
): Promise<{ action: Action; summary: Summary } | undefined> {
  const list = vscode.window.createQuickPick<Item>();
  list.title = "Conversations in This Workspace";
  list.busy = true;
  list.show();
  try {
    return await new Promise((resolve, reject) => {
      list.onDidAccept(() => {
        const [item] = list.selectedItems;
        if (item) resolve({ action: "open", summary: item.summary });
      });
      list.onDidTriggerItemButton(({ item, button }) => {
        resolve({ action: (button as Button).action, summary: item.summary });
      });
      list.onDidHide(() => {
        resolve(undefined);
      });
      summaries.then((all) => {
        list.items = all.map((summary) => itemOf(summary, current));
        list.placeholder = all.length
          ? "Choose one to go on with it"
          : "None yet. Each is saved as you ask.";
        list.busy = false;
      }, reject);
    });
  } finally {
    list.dispose();
  }
}

function itemOf(summary: Summary, current: string | undefined): Item {
  const { conversation, title, updated, runs } = summary;
  const buttons: Button[] = [
    { action: "export", tooltip: "Export as Markdown", iconPath: new vscode.ThemeIcon("save") },
    { action: "delete", tooltip: "Delete", iconPath: new vscode.ThemeIcon("trash") },
  ];
  const facts = [ago(Date.now() / 1000 - updated), counted(runs, "run")];
  return {
    // In a label, `$(name)` would be drawn as an icon.
    label: title.replace(/\$\([a-z\d~-]+\)/gi, "\\$&"),
    detail: [...facts, ...(conversation === current ? ["open now"] : [])].join(" · "),
    buttons,
    summary,
  };
}

async function confirmDeletion(title: string): Promise<boolean> {
  const detail = `“${unlinked(title)}” and its reports will be gone for good.`;
  const options = { modal: true, detail };
  return Boolean(
    await vscode.window.showWarningMessage("Delete this conversation?", options, "Delete"),
  );
}
