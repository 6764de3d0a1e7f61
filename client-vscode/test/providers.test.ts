import assert from "node:assert/strict";
import { test } from "node:test";
import { keyName, keyVariables } from "../src/host/providers";

const keys = new Map([
  [keyName("openai", ""), "for-openai"],
  [keyName("google", ""), "for-google"],
  [keyName("", "http://one.test/v1"), "for-one"],
]);
const secrets = { get: (name: string) => Promise.resolve(keys.get(name)) };

test("an endpoint gets its own key and no other", async () => {
  const given = (url: string) => keyVariables(["openai:m"], url, secrets);
  assert.deepEqual(await given("http://one.test/v1/"), { OUTRIDER_API_KEY: "for-one" });
  assert.deepEqual(await given("http://two.test/v1"), { OUTRIDER_API_KEY: " " });
});

test("a provider's key goes in its own variable, and only when it is in use", async () => {
  assert.deepEqual(await keyVariables(["openai-chat:m", ""], "", secrets), {
    OUTRIDER_API_KEY: " ",
    OPENAI_API_KEY: "for-openai",
  });
  assert.deepEqual(await keyVariables(["", ""], "", secrets), {});
});
