import assert from "node:assert/strict";
import { test } from "node:test";
import { followLines } from "../src/host/followLines";

/** Each letter is a line, and the brackets hold the range. */
function check(before: string, after: string): void {
  const text = (marked: string) => marked.replace(/[[\]]/g, "").split("").join("\n");
  const range = (marked: string) =>
    marked.includes("[")
      ? ([marked.indexOf("[") + 1, marked.indexOf("]") - 1] as [number, number])
      : undefined;
  assert.deepEqual(
    followLines(text(before), text(after), range(before) ?? [1, 1]),
    range(after),
    after,
  );
}

test("lines move with edits around them", () => {
  check("a[bc]d", "xya[bc]d");
  check("a[bc]d", "[bc]xy");
});

test("a line keeps apart from its twin", () => {
  check("a[s]bcds", "wxyza[s]bcds");
  check("asbcd[s]", "wxyzasbcd[s]");
  check("a[s]bcds", "abcds");
});

test("the range takes in edits to its own lines", () => {
  check("a[bc]d", "a[bxyc]d");
  check("a[bce]d", "za[Bc]d");
  check("a[b]d", "za[B]d");
});

test("lines that were cut and pasted are found, and deleted ones are not", () => {
  check("[ab]cdefg", "cdefg[ab]");
  check("a[bc]d", "ad");
});

test("a change of line ends moves nothing", () => {
  assert.deepEqual(followLines("a\nb\nb\n", "a\r\nb\r\nb\r\n", [3, 3]), [3, 3]);
});
