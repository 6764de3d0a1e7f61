import assert from "node:assert/strict";
import { test } from "node:test";

import type { Neighbour } from "../../shared/protocol";
import { graphRows } from "./graph";

function node(name: string, ...beyond: Neighbour[]): Neighbour {
  return { name, path: "cart.py", line: 1, source: "", beyond };
}

test("puts what leads to a row above it, whatever the relation is called", () => {
  const rows = graphRows({
    centre: node("total"),
    relations: [
      { name: "calls", inward: false, nodes: [node("add", node("round"))], more: 0 },
      { name: "callers", inward: true, nodes: [node("checkout", node("main"))], more: 4 },
    ],
  });
  assert.deepEqual(
    rows.map(({ name, depth, joins }) => [name, depth, joins?.name]),
    [
      ["callers", 1, undefined],
      ["main", 3, "checkout"],
      ["checkout", 2, "total"],
      ["and 4 more", 2, "total"],
      ["total", 0, undefined],
      ["calls", 1, undefined],
      ["add", 2, "total"],
      ["round", 3, "add"],
    ],
  );
});
