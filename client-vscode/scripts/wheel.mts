/** Puts the server's wheel, and the locked versions of its dependencies, in dist/server/. */

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { findPython } from "../src/host/setup/programs.js";

const cwd = resolve(import.meta.dirname, "../..");
const out = resolve(import.meta.dirname, "../dist/server");
const python = await findPython("", { cwd, env: process.env });

function uv(...args: string[]): void {
  execFileSync(python, ["dev.py", "uv", "--quiet", ...args, "--python", python], {
    cwd,
    stdio: ["ignore", "ignore", "inherit"],
  });
}

rmSync(out, { recursive: true, force: true });
uv("build", "--wheel", "--no-create-gitignore", "--out-dir", out);
uv(
  ...["export", "--frozen", "--no-dev", "--no-emit-project"],
  ...["--no-hashes", "--no-header", "--no-annotate"],
  ...["--output-file", resolve(out, "constraints.txt")],
);
