import assert from "node:assert/strict";
import { test } from "node:test";
import { abandon, applyEvent, readCitations, storedTurn } from "../src/host/turns";
import { openEnds } from "../src/shared/chat";
import type { Command } from "../src/shared/protocol";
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

test("a command's output grows in place, outlasts run events, and ends with a lost server", () => {
  const asked = turn(run());
  const command: Command = {
    id: 3,
    child: null,
    command: "make",
    sandboxed: true,
    status: "running",
    exitStatus: null,
    started: 1,
    ended: null,
    output: "",
    notes: [],
  };
  for (const output of ["a", "ab"])
    applyEvent(asked, { run: "r", kind: "command", state: { ...command, output } });
  applyEvent(asked, { run: "r", kind: "run", state: run() });
  abandon(asked, "It crashed.");
  assert.deepEqual(
    asked.run?.commands.map(({ status, output }) => [status, output]),
    [["stopped", "ab"]],
  );
});

test("a stored run keeps its attachments", () => {
  const uri = "file:///my%20shop/cart.py";
  const attachments = [{ label: "Cart.total", kind: "symbol" as const, uri, line: 8, endLine: 10 }];
  assert.deepEqual(storedTurn(1, run({ attachments })).attachments, [
    { key: `${uri}#8-10`, label: "Cart.total", kind: "symbol", path: "/my shop/cart.py" },
  ]);
});

test("a run can be resumed after its children are retried, until something else is asked", () => {
  const turns = [
    run({ run: "a" }),
    run({ run: "b", after: ["a", 1] }),
    run({ run: "c", after: ["a", 2] }),
    run({ run: "d" }),
  ].map((run, id) => ({ ...turn(run), id }));
  assert.deepEqual(openEnds(turns.slice(0, 3)), turns.slice(0, 3));
  assert.deepEqual(openEnds(turns), turns.slice(3));
});

test("where a child cited other text under the same label, the answer's citation stands", () => {
  const place = {
    path: "a.py",
    line: 1,
    endLine: 1,
    verified: true,
    uri: "file:///a.py",
    excerpt: "",
    moved: 0,
    stale: false,
  };
  const [own, older] = [
    { ...place, fingerprint: "new" },
    { ...place, fingerprint: "old" },
  ];
  const asked = turn(run({ citations: [own], children: [child({ citations: [older] })] }));
  assert.deepEqual(readCitations(asked), [own]);
});
