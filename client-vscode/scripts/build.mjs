/** Bundles the extension host and the sidebar into dist/. */

import { dirname } from "node:path";
import { build } from "esbuild";

const shared = {
  absWorkingDir: dirname(import.meta.dirname),
  bundle: true,
  minify: true,
  outdir: "dist",
  target: "es2022",
};

await Promise.all([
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
