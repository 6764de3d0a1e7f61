/** The user's own settings and keys. A workspace's settings are never read. */

import * as vscode from "vscode";
import { contributes } from "../../package.json";
import { keyVariables, type Variables } from "./providers";
import { outside } from "./setup/programs";

const SETTINGS = contributes.configuration.properties;
const PROGRAMS = ["serverPath", "pythonPath"] as const;

type Short<Key> = Key extends `outrider.${infer Rest}` ? Rest : never;
type Name = Short<keyof typeof SETTINGS>;

/** As text, a list as JSON, and empty unless the user set it. */
export function setting(name: Name): string {
  const value = section().inspect<string | number | boolean | string[] | null>(name)?.globalValue;
  return Array.isArray(value) ? JSON.stringify(value) : String(value ?? "").trim();
}

export async function setSetting(name: Name, value: string | boolean | undefined): Promise<void> {
  await section().update(name, value, vscode.ConfigurationTarget.Global);
}

/** The editor's environment and its proxy, less what leads into the workspace. */
export function inheritedVariables(): Promise<NodeJS.ProcessEnv> {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  // pip, which sets up the server, fails on a SOCKS proxy unless a library is installed beside it.
  const proxy = proxyVariables();
  return outside(
    { ...process.env, ...(!proxy.https_proxy?.startsWith("socks") && proxy) },
    folders,
  );
}

/** What the server's environment gains. */
export async function serverVariables(secrets: vscode.SecretStorage): Promise<Variables> {
  const own = new Set<Name>([...PROGRAMS, "verbose"]);
  const given = Object.keys(SETTINGS)
    .map((key) => key.replace("outrider.", "") as Name)
    .filter((name) => !own.has(name) && setting(name));
  const variable = (name: string) => `OUTRIDER_${name.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
  const values = Object.fromEntries(given.map((name) => [variable(name), setting(name)]));
  const models = [setting("model"), setting("childModel")];
  // An address or a child model in the config file belongs with the model named there.
  const cleared: Variables = models[0]
    ? { OUTRIDER_BASE_URL: "none", OUTRIDER_CHILD_MODEL: "none" }
    : {};
  const keys = await keyVariables(models, setting("baseUrl"), secrets);
  return { ...proxyVariables(), ...cleared, ...values, ...keys };
}

/** Changes whenever a running server would be out of date. */
export async function fingerprint(secrets: vscode.SecretStorage): Promise<string> {
  // A folder that joins the workspace may hold an entry of the server's PATH.
  const { PATH } = await inheritedVariables();
  return JSON.stringify([PROGRAMS.map(setting), PATH, await serverVariables(secrets)]);
}

/** The user's `http.proxy` and `http.noProxy`, which outrank the environment as in VS Code. */
function proxyVariables(): Variables {
  const http = vscode.workspace.getConfiguration("http");
  if (http.inspect("proxySupport")?.globalValue === "off") return {};
  const proxy = http.inspect<string>("proxy")?.globalValue?.trim();
  const direct = http.inspect<string[]>("noProxy")?.globalValue?.join(",");
  const given = Object.entries({ http_proxy: proxy, https_proxy: proxy, no_proxy: direct });
  return Object.fromEntries(
    given.flatMap(([name, value]) =>
      value ? [name, name.toUpperCase()].map((spelling) => [spelling, value] as const) : [],
    ),
  );
}

function section(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("outrider");
}
