import assert from "node:assert/strict";
import { test } from "node:test";

import { diffRows } from "./diff";

const read = (diff: string) => diffRows(diff).map(({ kind, line, text }) => [kind, line, text]);

test("lines are numbered across hunks", () => {
  assert.deepEqual(read("--- a\n+++ a\n@@ -4,2 +4,3 @@\n x\n-y\n+z\n+\n@@ -20 +21 @@\n w\n"), [
    ["same", 4, "x"],
    ["removed", 5, "y"],
    ["added", 5, "z"],
    ["added", 6, ""],
    ["gap", null, "⋯"],
    ["same", 21, "w"],
  ]);
});

test("code that looks like a header is still shown", () => {
  assert.deepEqual(read("--- a\n+++ a\n@@ -1 +1 @@\n--- x\n+++ y\nodd\n"), [
    ["removed", 1, "-- x"],
    ["added", 1, "++ y"],
    ["same", null, "odd"],
  ]);
});

test("an empty file has no rows", () => {
  assert.deepEqual(read(""), []);
});
