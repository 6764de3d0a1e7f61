/** Puts the server's wheel, and the locked versions of its dependencies, in dist/server/. */

import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { dev, python } from "./dev.mjs";

const out = resolve(import.meta.dirname, "../dist/server");

function uv(...args: string[]): void {
  dev("uv", "--quiet", ...args, "--python", python);
}

rmSync(out, { recursive: true, force: true });
uv("build", "--wheel", "--no-create-gitignore", "--out-dir", out);
uv(
  ...["export", "--frozen", "--no-dev", "--no-emit-project"],
  ...["--no-hashes", "--no-header", "--no-annotate"],
  ...["--output-file", resolve(out, "constraints.txt")],
);
