/** Bundles the extension host and the sidebar into dist/, and gathers the licences. */

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";

const root = dirname(import.meta.dirname);
const shared = {
  absWorkingDir: root,
  bundle: true,
  metafile: true,
  minify: true,
  outdir: "dist",
  target: "es2022",
};

const bundles = await Promise.all([
  build({
    ...shared,
    entryPoints: { extension: "src/host/extension.ts" },
    platform: "node",
    external: ["vscode"],
    keepNames: true,
  }),
  build({
    ...shared,
    entryPoints: { webview: "src/webview/main.tsx" },
    jsx: "automatic",
    jsxImportSource: "preact",
    loader: { ".ttf": "file" },
    assetNames: "[name]",
  }),
]);

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const libraries = new Set(
  inputs.flatMap((path) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
);
const notices = [...libraries].sort().flatMap((library) =>
  readdirSync(join(root, library))
    .filter((name) => /^licen[cs]e/i.test(name))
    .map(
      (name) =>
        `# ${library.split("node_modules/").at(-1)}\n\n${readFileSync(join(root, library, name), "utf8")}`,
    ),
);
writeFileSync(join(root, "dist/THIRD-PARTY-LICENSES.txt"), notices.join("\n\n"));
copyFileSync(join(root, "../LICENSE"), join(root, "LICENSE"));
