/** Which `outrider` to run: the one named, one installed, or one that is set up here. */

import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import { version } from "../../../package.json";
import { messageOf } from "../errors";
import { inheritedVariables, setting } from "../settings";
import { Environments } from "./environments";
import { findPython, install, moduleIn, readBundle } from "./install";
import { absolute, candidates, probe, type Place, type Program } from "./programs";

export async function locate(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
  signal: AbortSignal,
  tell: (step: string) => void,
): Promise<Program & Place> {
  const cwd = join(context.globalStorageUri.fsPath, "servers");
  await mkdir(cwd, { recursive: true });
  const place = { cwd, env: await inheritedVariables() };
  const versionOf = ({ command, args }: Program) =>
    probe({ command, args: [...args, "--version"] }, place);

  if (setting("serverPath")) {
    const program = { command: absolute("serverPath", setting("serverPath")), args: [] };
    if ((await versionOf(program)) !== null) return { ...program, ...place };
    throw new Error(
      `Cannot run ${program.command}. Correct or clear the setting outrider.serverPath.`,
    );
  }
  for (const command of candidates(["outrider"], place)) {
    const found = (await versionOf({ command, args: [] }))?.split(" ").at(-1);
    if (found === version) return { command, args: [], ...place };
    if (found) log.info(`Not using ${command}: it is version ${found}, and not ${version}.`);
  }

  const bundle = await readBundle(context.asAbsolutePath("dist/server"));
  const works = async (folder: string) => (await versionOf(moduleIn(folder, "outrider"))) !== null;
  const environments = new Environments(cwd, bundle.hash, works);
  const folder = (await environments.find()) ?? (await setUp());
  environments.prune().catch((error: unknown) => {
    log.warn(`Could not remove an old server: ${messageOf(error)}`);
  });
  return { ...moduleIn(folder, "outrider"), ...place };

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
