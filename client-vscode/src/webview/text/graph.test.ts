import assert from "node:assert/strict";
import { test } from "node:test";

import { parseGraph } from "./graph";

const TREE = `Cart.total  shop/cart.py:8
├─ used by
│  ├─ checkout  my shop/checkout.py:6
│  │  └─ main  app.py:2 (not read)
│  └─ and 4 more
└─ calls
   └─ add  shop/sums.py:1`;

test("puts what leads to a row above it", () => {
  assert.deepEqual(
    parseGraph(TREE)?.map((row) => [row.name, row.place, row.unread, row.joins?.name]),
    [
      ["used by", null, false, undefined],
      ["main", "app.py:2", true, "checkout"],
      ["checkout", "my shop/checkout.py:6", false, "Cart.total"],
      ["and 4 more", null, false, "Cart.total"],
      ["Cart.total", "shop/cart.py:8", false, undefined],
      ["calls", null, false, undefined],
      ["add", "shop/sums.py:1", false, "Cart.total"],
    ],
  );
});

test("leaves alone what is not such a tree", () => {
  for (const text of [
    "",
    "a\nb\nc",
    `${TREE}\nsecond  root.py:1`,
    TREE.replace("├─ used by\n", ""),
    TREE.replace("calls", "calls  a.py:1"),
    TREE + "\n   └─ add  a.py:1".repeat(60),
  ]) {
    assert.equal(parseGraph(text), null);
  }
});
