/** Running a command in the server's own environment, as `dev.py` does. */

import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { findPython } from "../src/host/setup/programs.js";

const cwd = resolve(import.meta.dirname, "../..");
export const python = await findPython("", { cwd, env: process.env });

/** Returns what the command prints. */
export function dev(...command: string[]): string {
  return execFileSync(python, ["dev.py", ...command], {
    cwd,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
}
