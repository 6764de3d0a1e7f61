import assert from "node:assert/strict";
import { test } from "node:test";

import { reuse } from "./reuse";

test("keeps the parts that did not change", () => {
  const old = {
    turns: [
      { draft: "a", calls: [1] },
      { draft: "b", calls: [2] },
    ],
  };
  const next = {
    turns: [
      { draft: "a", calls: [1] },
      { draft: "bc", calls: [2] },
    ],
  };
  const shared = reuse(old, next);
  assert.deepEqual(shared, next);
  assert.equal(shared.turns[0], old.turns[0]);
  assert.equal(shared.turns[1]?.calls, old.turns[1]?.calls);
});

test("notices what was removed", () => {
  assert.deepEqual(reuse({ turns: [1, 2], run: {} }, { turns: [1], run: null }), {
    turns: [1],
    run: null,
  });
});
