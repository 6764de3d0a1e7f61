/** Finding and running programs in such a way that a workspace cannot supply one. */

import { execFile } from "node:child_process";
import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, relative, sep } from "node:path";

export interface Place {
  /** Never a workspace folder: Python, pip and version managers all look in the current one. */
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export interface Program {
  command: string;
  args: string[];
}

/** `env` without the ways in which Python or a search of PATH could reach into `folders`. */
export async function outside(
  env: NodeJS.ProcessEnv,
  folders: string[],
): Promise<NodeJS.ProcessEnv> {
  const dropped = /^(PATH|PYTHON(PATH|HOME|STARTUP|USERBASE)|VIRTUAL_ENV|PYENV_DIR)$/i;
  const roots = [...folders, ...(await Promise.all(folders.map(real)))];
  const path: string[] = [];
  for (const entry of (env.PATH ?? "").split(delimiter).filter((entry) => isAbsolute(entry))) {
    const names = [entry, await real(entry)];
    if (!roots.some((root) => names.some((name) => holds(root, name)))) path.push(entry);
  }
  const kept = Object.entries(env).filter(([name]) => !dropped.test(name));
  return { ...Object.fromEntries(kept), PATH: path.join(delimiter) };
}

/** Where a program of one of these names might be, best first. */
export function candidates(names: string[], { env }: Place): string[] {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix)));
}

export function absolute(setting: string, value: string): string {
  const path = value.replace(/^~(?=[/\\])/, () => homedir());
  if (!isAbsolute(path))
    throw new Error(`outrider.${setting} must be an absolute path, not ${value}.`);
  return path;
}

/** What the program prints, or null if it is missing, fails or hangs. */
export function probe({ command, args }: Program, place: Place): Promise<string | null> {
  return new Promise((resolve) => {
    execFile(command, args, { ...place, timeout: 30_000, windowsHide: true }, (error, stdout) => {
      resolve(error ? null : stdout.trim());
    });
  });
}

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

function real(path: string): Promise<string> {
  return realpath(path).catch(() => path);
}
