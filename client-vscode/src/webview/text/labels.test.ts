import assert from "node:assert/strict";
import { test } from "node:test";

import { shortPath, splitAtLabels } from "./labels";

const at = (path: string, line = 1, endLine = line) => ({ path, line, endLine });

test("keeps only the folders that tell files apart", () => {
  const all = [
    at("a/shop/models.py"),
    at("a/auth/models.py"),
    at("models.py"),
    at("a/cart.py", 2, 5),
  ];
  assert.deepEqual(
    all.map(({ path }) => shortPath(path, all)),
    ["shop/models.py", "auth/models.py", "models.py", "cart.py"],
  );
});

test("finds whole labels only", () => {
  const place = at("[id].ts");
  const rest = " [id].ts:12 [id].ts:1-3 x/[id].ts:1";
  assert.deepEqual(splitAtLabels(`# [id].ts:1${rest}`, [place]), ["# ", place, rest]);
});
