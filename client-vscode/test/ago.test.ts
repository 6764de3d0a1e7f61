import assert from "node:assert/strict";
import { test } from "node:test";
import { ago } from "../src/host/ago";

test("an age is given in its largest whole unit", () => {
  assert.deepEqual([-5, 59, 60, 7_300, 86_400 * 45].map(ago), [
    "just now",
    "just now",
    "1 minute ago",
    "2 hours ago",
    "1 month ago",
  ]);
});
