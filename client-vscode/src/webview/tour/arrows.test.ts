import assert from "node:assert/strict";
import { test } from "node:test";

import { arrows } from "./arrows";

test("arrows share a lane only if they leave one step or never meet", () => {
  const steps = [[3, 1], [2], [], [4], []].map((targets) => ({
    links: targets.map((to) => ({ to, label: "calls", confirmed: true })),
  }));
  assert.deepEqual(
    arrows(steps).map(({ from, to, lane }) => `${from}>${to} in ${lane}`),
    ["1>2 in 0", "3>4 in 0", "0>3 in 1", "0>1 in 1"],
  );
});
