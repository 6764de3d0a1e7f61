/** Finding and running programs in such a way that a workspace cannot supply one. */

import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter } from "node:path";
import { promisify } from "node:util";
import { Platform, type Program } from "./platforms";

export interface Place {
  /** Never a workspace folder: Python, pip and version managers all look in the current one. */
  cwd: string;
  env: NodeJS.ProcessEnv;
}

// JSON is ASCII, so the path comes through whatever the console's code page.
const WHICH_PYTHON =
  "import json, sys; sys.version_info >= (3, 11) and print(json.dumps(sys.executable))";

/** `env` without the ways in which Python or a search of PATH could reach into `folders`. */
export async function outside(
  env: NodeJS.ProcessEnv,
  folders: string[],
): Promise<NodeJS.ProcessEnv> {
  const platform = new Platform();
  const dropped = /^(PATH|PYTHON(PATH|HOME|STARTUP|USERBASE)|VIRTUAL_ENV|PYENV_DIR)$/i;
  const roots = [...folders, ...(await Promise.all(folders.map(real)))];
  const path: string[] = [];
  for (const entry of platform.folders(env.PATH)) {
    const names = [entry, await real(entry)];
    if (!roots.some((root) => names.some((name) => platform.holds(root, name)))) path.push(entry);
  }
  const kept = Object.entries(env).filter(([name]) => !dropped.test(name));
  return { ...Object.fromEntries(kept), PATH: path.join(delimiter) };
}

/** The path of an interpreter that is new enough. A stub, such as the Store's, fails the probe. */
export async function findPython(configured: string, { cwd, env }: Place): Promise<string> {
  const platform = new Platform();
  const pythons = configured
    ? [{ command: platform.absolute("pythonPath", configured, homedir()), args: [] }]
    : platform.pythons(env.PATH);
  // Or Windows' install manager would download a Python unasked.
  const place = { cwd, env: { ...env, PYTHON_MANAGER_AUTOMATIC_INSTALL: "false" } };
  for (const { command, args } of pythons) {
    const said = await probe({ command, args: [...args, "-I", "-c", WHICH_PYTHON] }, place);
    const path = /^".+"$/m.exec(said ?? "")?.[0];
    if (path) return JSON.parse(path) as string;
  }
  throw new Error(
    configured
      ? `${configured} is not Python 3.11 or newer. Correct or clear the setting outrider.pythonPath.`
      : "Outrider needs Python 3.11 or newer, and found none. Install it from python.org and " +
          "reopen the editor, or give its path in the setting outrider.pythonPath.",
  );
}

/** What the program prints, or null if it cannot be started, fails or hangs. */
export async function probe({ command, args }: Program, place: Place): Promise<string | null> {
  const options = { ...place, timeout: 30_000, windowsHide: true };
  try {
    return (await promisify(execFile)(command, args, options)).stdout.trim();
  } catch {
    return null;
  }
}

function real(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}
