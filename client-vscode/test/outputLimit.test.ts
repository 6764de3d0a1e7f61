import assert from "node:assert/strict";
import { test } from "node:test";
import { outputLimit } from "../src/host/outputLimit";

test("the limit is met at the very token, with few counts", async () => {
  let counts = 0;
  const reached = outputLimit(1000, (text) => {
    counts += 1;
    return Promise.resolve(text.length / 4);
  });
  let text = "";
  while (!(await reached(text))) text += "word";
  assert.equal(text.length, 4000);
  assert.ok(counts < 30, `${counts} counts`);
});
