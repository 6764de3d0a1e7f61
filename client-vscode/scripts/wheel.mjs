/** Puts the server's wheel, and the locked versions of its dependencies, in dist/server/. */

import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { platform } from "node:process";

const root = resolve(import.meta.dirname, "../..");
const out = resolve(import.meta.dirname, "../dist/server");

function uv(...args) {
  const python = platform === "win32" ? "python" : "python3";
  execFileSync(python, ["dev.py", "uv", "--quiet", ...args], {
    cwd: root,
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
