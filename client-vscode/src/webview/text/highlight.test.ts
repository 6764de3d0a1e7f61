import assert from "node:assert/strict";
import { test } from "node:test";

import { blockRows } from "./highlight";

function rows(code: string, language: string): string[] {
  return blockRows(code, language).map(
    (row) => `${row.gutter}|${row.pieces.map(({ text }) => text).join("")}`,
  );
}

test("moves line numbers to the gutter", () => {
  const code = " 9  def f():\n10\n ⋮\n20      pass\n ⋮  (to line 30)";
  assert.deepEqual(rows(code, "py"), ["9|def f():", "10|", "⋮|", "20|    pass", "⋮|(to line 30)"]);
});

test("leaves other numbers in the code", () => {
  assert.deepEqual(rows("200  OK\n404  Not Found", ""), ["|200  OK", "|404  Not Found"]);
});

test("colouring keeps every character", () => {
  const code = `<span class="x">&amp; '</span><script>"a" < 1</script>`;
  for (const language of ["html", "py", "unknown", "constructor"]) {
    assert.deepEqual(rows(code, language), [`|${code}`]);
  }
});

test("a string left open at a gap does not colour what follows", () => {
  const [, , last] = blockRows('1  """cut\n⋮\n9  return', "py");
  assert.deepEqual(last?.pieces, [{ text: "return", scope: "hljs-keyword" }]);
});
