/** Choosing a model, and keeping its key. Nothing is changed until every question is answered. */

import * as vscode from "vscode";
import { keyName, providerOf, PROVIDERS, type Provider } from "./providers";
import { editorName } from "./relay";
import { setSetting, setting } from "./settings";

interface Choice {
  model: string;
  baseUrl?: string;
  key?: { name: string; value: string };
}

interface Item extends vscode.QuickPickItem {
  choose?: () => Choice | Promise<Choice | undefined>;
}

/** SecretStorage cannot list what it holds, so the names of the keys are kept under this one. */
const NAMES = "names";
const title = "Outrider: Choose Model";

export async function chooseModel(secrets: vscode.SecretStorage): Promise<void> {
  const placeHolder = "Code that Outrider reads will be sent to the model you choose";
  const item = await vscode.window.showQuickPick(items(secrets), { title, placeHolder });
  const choice = await item?.choose?.();
  if (!choice) return;
  const { model, baseUrl, key } = choice;
  if (key?.value) {
    await secrets.store(NAMES, JSON.stringify([...new Set([...(await names(secrets)), key.name])]));
    await secrets.store(key.name, key.value);
  }
  // Left as it was, the children's model would go on sending code to the old place.
  const moved =
    providerOf(model) !== providerOf(setting("model")) || (baseUrl ?? "") !== setting("baseUrl");
  if (moved) await setSetting("childModel", undefined);
  await setSetting("baseUrl", baseUrl);
  await setSetting("model", model);
}

export async function forgetKeys(secrets: vscode.SecretStorage): Promise<void> {
  for (const name of [...(await names(secrets)), NAMES]) await secrets.delete(name);
  void vscode.window.showInformationMessage("Outrider has forgotten its API keys.");
}

async function items(secrets: vscode.SecretStorage): Promise<Item[]> {
  const group = (label: string) => ({ label, kind: vscode.QuickPickItemKind.Separator });
  const own = await vscode.lm.selectChatModels().then(undefined, () => []);
  return [
    group("In this editor, with no key"),
    ...own.map((model: vscode.LanguageModelChat) => ({
      label: model.name,
      description: model.vendor,
      choose: () => ({ model: `editor:${editorName(model)}` }),
    })),
    group("Providers"),
    ...PROVIDERS.map((provider) => ({
      label: provider.label,
      description: provider.variable ? "with your API key" : "on this machine",
      choose: () => fromProvider(provider, secrets),
    })),
    {
      label: "OpenAI-compatible server",
      description: "at any address",
      choose: () => fromServer(secrets),
    },
    group(""),
    {
      label: "No model",
      description: "answer from the index alone",
      choose: () => ({ model: "none" }),
    },
  ];
}

async function fromProvider(
  { id, label, example, variable }: Provider,
  secrets: vscode.SecretStorage,
): Promise<Choice | undefined> {
  const model = await askModel(id, example);
  if (!model) return undefined;
  if (!variable) return { model };
  const name = keyName(id, "");
  const fallback = (await secrets.get(name))
    ? "keep the saved one"
    : process.env[variable] && `use ${variable}`;
  const value = await askKey(label, fallback);
  return value === undefined ? undefined : { model, key: { name, value } };
}

async function fromServer(secrets: vscode.SecretStorage): Promise<Choice | undefined> {
  const baseUrl = await ask({
    prompt: "The server's address",
    placeHolder: "http://localhost:8080/v1",
    value: setting("baseUrl"),
    validateInput: (text) =>
      /^https?:\/\/[^\s/]+\S*$/.test(text.trim()) ? null : "Write it like http://localhost:8080/v1",
  });
  const model = baseUrl && (await askModel("openai-chat", ""));
  if (!baseUrl || !model) return undefined;
  const name = keyName("", baseUrl);
  const value = await askKey(
    "this server",
    (await secrets.get(name)) ? "keep the saved one" : "send none",
  );
  return value === undefined ? undefined : { model, baseUrl, key: { name, value } };
}

async function askModel(provider: string, example: string): Promise<string | undefined> {
  const current = setting("model");
  const name = await ask({
    prompt: "The model's name. It must be able to call tools",
    value: providerOf(current) === provider ? current.slice(provider.length + 1) : example,
    validateInput: (text) => (text.trim() ? null : "Give the model's name."),
  });
  return name && `${provider}:${name}`;
}

/** With a `fallback`, the answer may be empty. */
function askKey(owner: string, fallback: string | undefined): Promise<string | undefined> {
  return ask({
    prompt: `The API key for ${owner}, kept in the editor's secret storage`,
    placeHolder: fallback && `Leave empty to ${fallback}`,
    password: true,
    validateInput: (text) => {
      if (!/^[ -~]*$/.test(text.trim()))
        return "That holds a character that no key has. Copy it again.";
      return text.trim() || fallback ? null : "Paste the key.";
    },
  });
}

async function ask(options: vscode.InputBoxOptions): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ title, ignoreFocusOut: true, ...options }))?.trim();
}

async function names(secrets: vscode.SecretStorage): Promise<string[]> {
  return JSON.parse((await secrets.get(NAMES)) ?? "[]") as string[];
}
