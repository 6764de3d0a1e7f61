import assert from "node:assert/strict";
import { test } from "node:test";

import { complete, mentionAt } from "./mention";

/** `|` marks the caret. */
function completed(marked: string): string | null {
  const text = marked.replace("|", "");
  const mention = mentionAt(text, marked.indexOf("|"));
  if (!mention) return null;
  const done = complete(text, mention, "Cart.total");
  return `${done.text.slice(0, done.caret)}|${done.text.slice(done.caret)}`;
}

test("puts the name in the mention's place", () => {
  assert.equal(completed("@|"), "Cart.total |");
  assert.equal(completed("Who calls @Ca|rt?"), "Who calls Cart.total|?");
});

test("leaves other uses of @ alone", () => {
  for (const text of ["me@exa|", "@property does|", "|@a", "what is @property?|"]) {
    assert.equal(completed(text), null);
  }
});
