import assert from "node:assert/strict";
import { test } from "node:test";
import { soFar } from "../src/webview/text/soFar";
import { child } from "./samples";

test("sections keep their order, and wait for no model", () => {
  const sections = [{ kind: "report", title: "", markdown: "Text.", graph: null }];
  const done = (prompt: string) => child({ prompt, model: null, status: "completed", sections });
  const children = [
    child({ prompt: "Explanation", model: "any", status: "running" }),
    done("Definition"),
    child({ prompt: "Callers", model: null, status: "running" }),
    done("History"),
  ];
  assert.deepEqual(
    soFar(children).sections.map(({ title }) => title),
    ["Definition"],
  );
});
