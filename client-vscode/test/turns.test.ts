import assert from "node:assert/strict";
import { test } from "node:test";
import { abandon, applyEvent, storedTurn } from "../src/host/turns";
import { child, run, turn } from "./samples";

test("a lost server ends what was live, and finished children keep their reports", () => {
  const asked = turn(run());
  for (const state of [
    child({ id: 2 }),
    child({}),
    child({ status: "completed", report: "Found." }),
  ]) {
    applyEvent(asked, { run: "r", kind: "child", state });
  }
  applyEvent(asked, { run: "r", kind: "run", state: run() });
  abandon(asked, "It crashed.");
  assert.equal(asked.run?.status, "failed");
  assert.deepEqual(
    asked.run.children.map(({ id, status, report }) => [id, status, report]),
    [
      [1, "completed", "Found."],
      [2, "failed", ""],
    ],
  );
});

test("a restart drops the text so far", () => {
  const asked = turn(run());
  for (const text of ["a", "b", "c"]) {
    applyEvent(asked, { run: "r", kind: "text", text, restart: text === "b" });
  }
  assert.equal(asked.draft, "bc");
});

test("a stored run that another process is still running does not hold up the chat", () => {
  assert.match(storedTurn(1, run()).error ?? "", /still running elsewhere/);
  assert.equal(storedTurn(1, run({ status: "completed" })).error, null);
});
