/** Writes the protocol's types from the server's models. With `--check`, only compares them. */

import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { compile, type JSONSchema } from "json-schema-to-typescript";
import { dev } from "./dev.mjs";

const file = resolve(import.meta.dirname, "../src/shared/protocol.generated.ts");
const schema = dev("python", resolve(import.meta.dirname, "protocol_schema.py"));
const types = await compile(JSON.parse(schema) as JSONSchema, "Protocol", {
  additionalProperties: false,
  bannerComment: "// Generated from the server's models by `npm run protocol`. Do not edit.",
  ignoreMinAndMaxItems: true,
  style: { printWidth: 100, bracketSpacing: true },
});

if (!process.argv.includes("--check")) {
  writeFileSync(file, types);
} else if (readFileSync(file, "utf8").replaceAll("\r\n", "\n") !== types) {
  console.error(`${file} is out of date. Run "npm run protocol" in client-vscode.`);
  process.exitCode = 1;
}
