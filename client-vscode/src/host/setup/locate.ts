/** Which `outrider` to run: the one named, one installed, or one that is set up here. */

import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { version } from "../../../package.json";
import { messageOf } from "../errors";
import { inheritedVariables, setting } from "../settings";
import { Environments } from "./environments";
import { install, readBundle } from "./install";
import { Platform, type Program } from "./platforms";
import { findPython, probe, type Place } from "./programs";

export async function locate(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  signal: AbortSignal,
  tell: (step: string) => void,
): Promise<Program & Place> {
  const platform = new Platform();
  const cwd = platform.servers(context.globalStorageUri.fsPath, homedir());
  await mkdir(cwd, { recursive: true });
  const place = { cwd, env: await inheritedVariables() };
  const versionOf = ({ command, args }: Program) =>
    probe({ command, args: [...args, "--version"] }, place);

  if (setting("serverPath")) {
    const command = platform.absolute("serverPath", setting("serverPath"), homedir());
    if ((await versionOf({ command, args: [] })) !== null) return { command, args: [], ...place };
    throw new Error(`Cannot run ${command}. Correct or clear the setting outrider.serverPath.`);
  }
  for (const command of platform.candidates("outrider", place.env.PATH)) {
    const found = (await versionOf({ command, args: [] }))?.split(" ").at(-1);
    if (found === version) return { command, args: [], ...place };
    if (found) log.info(`Not using ${command}: it is version ${found}, and not ${version}.`);
  }

  const bundle = await readBundle(context.asAbsolutePath("dist/server"));
  const serverIn = (folder: string) => platform.moduleIn(folder, "outrider");
  const works = async (folder: string) => (await versionOf(serverIn(folder))) !== null;
  const environments = new Environments(cwd, bundle.hash, works);
  const folder = (await environments.find()) ?? (await setUp());
  environments.prune().catch((error: unknown) => {
    log.warn(`Could not remove an old server: ${messageOf(error)}`);
  });
  return { ...serverIn(folder), ...place };

  async function setUp(): Promise<string> {
    const python = await findPython(setting("pythonPath"), place);
    const location = vscode.ProgressLocation.Notification;
    const options = { title: "Setting up Outrider", location, cancellable: true };
    return vscode.window.withProgress(options, (progress, token) => {
      const cancelled = new AbortController();
      token.onCancellationRequested(() => {
        cancelled.abort();
      });
      return environments.create((folder) =>
        install(bundle, python, folder, place, {
          signal: AbortSignal.any([signal, cancelled.signal]),
          log: (line) => {
            log.info(line);
          },
          step: (message) => {
            progress.report({ message });
            tell(`Setting up, the first time only. ${message}…`);
          },
        }),
      );
    });
  }
}
