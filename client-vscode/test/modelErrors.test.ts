import assert from "node:assert/strict";
import { test } from "node:test";
import { failureOf } from "../src/host/modelErrors";

test("only a failure that may pass is tried again", () => {
  for (const [error, kind] of [
    [{ name: "ChatRateLimited", message: "Please wait." }, "rateLimit"],
    [{ code: "Blocked", message: "The extension is blocked for now." }, "rateLimit"],
    [{ message: "HTTP 429" }, "rateLimit"],
    [
      { name: "ChatQuotaExceeded", message: "You have met your rate limit for the month." },
      undefined,
    ],
    [{ code: "Blocked", message: "Your quota is used up." }, undefined],
    [{ message: "429: Rate limit reached. Quota: 10 requests per minute." }, "rateLimit"],
    [{ code: "NotFound", message: "it offers no model named acme/network-500" }, undefined],
    [{ message: "Message exceeds token limit." }, "overflow"],
    [{ message: "Server error: 503" }, "transient"],
    [{ message: "Response got filtered." }, undefined],
  ] as const) {
    assert.equal(failureOf(Object.assign(new Error(), error))?.kind, kind, error.message);
  }
});
