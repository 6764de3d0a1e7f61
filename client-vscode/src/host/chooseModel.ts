/** Choosing a model, and keeping its key. Nothing is changed until every question is answered. */

import * as vscode from "vscode";
import { listModels, sourceAt, type Source } from "./modelList";
import { pickModel } from "./pickModel";
import { keyName, keyOwner, providerOf, PROVIDERS, type Provider } from "./providers";
import { editorName } from "./relay";
import { setSetting, setting } from "./settings";

interface Key {
  /** Its name in SecretStorage. */
  name: string;
  /** Empty keeps what there is. */
  value: string;
}

interface Choice {
  model: string;
  baseUrl?: string;
  key?: Key;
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
  if (key) await store(secrets, key);
  // Left as it was, the children's model would go on sending code to the old place.
  const moved =
    providerOf(model) !== providerOf(setting("model")) || (baseUrl ?? "") !== setting("baseUrl");
  if (moved) await setSetting("childModel", undefined);
  await setSetting("baseUrl", baseUrl);
  await setSetting("model", model);
}

/** Replaces the key of a provider in use or, if there is one, of the address in use. */
export async function enterKey(secrets: vscode.SecretStorage, provider: string): Promise<void> {
  const baseUrl = setting("baseUrl");
  const owner = keyOwner(provider);
  const inUse = [setting("model"), setting("childModel")].some(
    (model) => keyOwner(model) === owner,
  );
  // A key is kept only for a model or an address that was chosen here, and not in the config file.
  if (!baseUrl && !(owner?.variable && inUse)) return chooseModel(secrets);
  const value = await askKey(baseUrl ? "this server" : (owner?.label ?? ""), undefined);
  if (value) await store(secrets, { name: keyName(owner?.id ?? "", baseUrl), value });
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
  { id, label, models, variable, urlVariable }: Provider,
  secrets: vscode.SecretStorage,
): Promise<Choice | undefined> {
  if (!variable) return askModel(id, models, "");
  const name = keyName(id, "");
  const saved = await secrets.get(name);
  const inherited = process.env[urlVariable ?? ""] ? undefined : process.env[variable];
  const value = await askKey(label, saved ? "keep the saved one" : inherited && `use ${variable}`);
  if (value === undefined) return undefined;
  const choice = await askModel(id, models, value || saved || inherited || "");
  return choice && { ...choice, key: { name, value } };
}

async function fromServer(secrets: vscode.SecretStorage): Promise<Choice | undefined> {
  const baseUrl = await ask({
    prompt: "The server's address",
    placeHolder: "http://localhost:8080/v1",
    value: setting("baseUrl"),
    validateInput: (text) =>
      /^https?:\/\/[^\s/]+\S*$/.test(text.trim()) && URL.canParse(text)
        ? null
        : "Write it like http://localhost:8080/v1",
  });
  if (!baseUrl) return undefined;
  const name = keyName("", baseUrl);
  const saved = await secrets.get(name);
  const value = await askKey("this server", saved ? "keep the saved one" : "send none");
  if (value === undefined) return undefined;
  const choice = await askModel("openai-chat", sourceAt(baseUrl), value || saved || "");
  return choice && { ...choice, baseUrl, key: { name, value } };
}

async function askModel(
  provider: string,
  source: Source,
  key: string,
): Promise<Choice | undefined> {
  const current = setting("model").replace(`${provider}:`, "");
  const name = await pickModel(title, listModels(source, key), current);
  return name ? { model: `${provider}:${name}` } : undefined;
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

async function store(secrets: vscode.SecretStorage, { name, value }: Key): Promise<void> {
  if (!value) return;
  await secrets.store(NAMES, JSON.stringify([...new Set([...(await names(secrets)), name])]));
  await secrets.store(name, value);
}

async function names(secrets: vscode.SecretStorage): Promise<string[]> {
  return JSON.parse((await secrets.get(NAMES)) ?? "[]") as string[];
}
