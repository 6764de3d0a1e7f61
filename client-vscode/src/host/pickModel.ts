/** The list from which one of a provider's models is picked. */

import * as vscode from "vscode";
import { messageOf } from "./errors";
import type { ListedModel } from "./modelList";

type Item = vscode.QuickPickItem & { id: string };

/** Any name can be typed, since a list may be late, incomplete or not to be had. */
export async function pickModel(
  title: string,
  models: Promise<ListedModel[]>,
  current: string,
): Promise<string | undefined> {
  const list = vscode.window.createQuickPick<Item>();
  let listed: Item[] = [];
  const show = () => {
    const id = list.value.trim();
    const isNew = id && !listed.some((item) => item.id === id);
    const typed = { id, label: `Use “${id}”`, description: "not in the list", alwaysShow: true };
    list.items = isNew ? [...listed, typed] : listed;
  };
  list.title = title;
  list.placeholder = "Listing the models…";
  list.ignoreFocusOut = list.matchOnDescription = list.busy = true;
  list.onDidChangeValue(show);
  list.show();
  void models
    .then((found) => {
      listed = found.map(({ id, name }) => ({ id, label: id, description: name }));
      show();
      const inUse = listed.find(({ id }) => id === current);
      if (inUse && !list.value) list.activeItems = [inUse];
      return found.length
        ? "Pick a model that can call tools, or type its name"
        : "No models are listed. Type a model's name";
    })
    .catch((error: unknown) => `No list: ${messageOf(error)}. Type a model's name`)
    .then((hint) => {
      list.placeholder = hint;
      list.busy = false;
    });
  return new Promise<string | undefined>((resolve) => {
    list.onDidAccept(() => {
      const [item] = list.selectedItems;
      if (item) resolve(item.id);
    });
    list.onDidHide(() => {
      resolve(undefined);
    });
  }).finally(() => {
    list.dispose();
  });
}
