import assert from "node:assert/strict";
import { test } from "node:test";

import { spend } from "./figures";

test("never shows an unknown or tiny cost as free", () => {
  const usage = {
    requests: 2,
    inputTokens: 12_000,
    outputTokens: 340,
    cachedTokens: 0,
    editorRequests: 0,
  };
  assert.equal(spend({ ...usage, cost: null }), "12.3K tokens · cost unknown");
  assert.equal(spend({ ...usage, cost: 0.0002 }), "12.3K tokens · <$0.001");
  assert.equal(spend({ ...usage, cost: 1.5 }), "12.3K tokens · $1.50");
  assert.equal(spend({ ...usage, requests: 0, cost: 0 }), "");
  assert.equal(
    spend({ ...usage, cost: null, editorRequests: 2 }),
    "2 editor requests · 12.3K tokens",
  );
});
