/** Installing the wheel that the extension carries. */

import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Platform, type Program } from "./platforms";
import type { Place } from "./programs";

export interface Bundle {
  wheel: string;
  constraints: string;
  hash: string;
}

export interface Watcher {
  signal: AbortSignal;
  step(message: string): void;
  log(line: string): void;
}

const MINUTES = 15;

export async function readBundle(folder: string): Promise<Bundle> {
  const name = (await readdir(folder).catch(() => [])).find((name) => name.endsWith(".whl"));
  if (!name) throw new Error("This build carries no server. Set outrider.serverPath.");
  const wheel = join(folder, name);
  const constraints = join(folder, "constraints.txt");
  const hash = createHash("sha256")
    .update(await readFile(wheel))
    .update(await readFile(constraints));
  return { wheel, constraints, hash: hash.digest("hex").slice(0, 10) };
}

export async function install(
  bundle: Bundle,
  python: string,
  folder: string,
  place: Place,
  watcher: Watcher,
): Promise<void> {
  watcher.step("Creating a Python environment");
  await run(
    { command: python, args: ["-I", "-m", "venv", folder] },
    "On Debian and Ubuntu, install the package python3-venv.",
  );
  watcher.step("Downloading libraries");
  const options = ["--no-input", "--disable-pip-version-check", "--no-user", "--prefer-binary"];
  // Most of the libraries' modules are never imported, so compiling them all would be a waste.
  options.push("--no-compile");
  await run(
    new Platform().moduleIn(
      folder,
      "pip",
      "install",
      ...options,
      "-c",
      bundle.constraints,
      bundle.wheel,
    ),
    "It needs to reach PyPI, or the index that pip is set up to use.",
  );

  function run({ command, args }: Program, advice: string): Promise<void> {
    const options = { ...place, signal: watcher.signal, windowsHide: true };
    const child = spawn(command, args, { ...options, timeout: MINUTES * 60_000 });
    let last = "";
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        watcher.log(line);
        if (/^error/i.test(line)) last = ` ${line.slice(0, 300)}.`;
        const name = /^Collecting ([\w.-]+)/.exec(line)?.[1];
        if (name) watcher.step(`Downloading ${name}`);
        if (line.startsWith("Installing collected")) watcher.step("Installing libraries");
      });
    }
    return new Promise((resolve, reject) => {
      child.on("error", (error) => (last = ` ${error.message}.`));
      child.on("close", (code) => {
        if (code === 0) resolve();
        else if (watcher.signal.aborted)
          reject(new Error("Set-up was cancelled. Restart to try again."));
        else if (child.killed) reject(new Error(`Set-up took over ${MINUTES} minutes. ${advice}`));
        else reject(new Error(`Set-up failed.${last} ${advice} The log has more.`));
      });
    });
  }
}
