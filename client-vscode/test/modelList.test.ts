import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { test, type TestContext } from "node:test";
import { listModels, sourceAt } from "../src/host/modelList";

/** A server on loopback that gives every request the same reply. */
async function serve(context: TestContext, body: unknown, status = 200) {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    response
      .writeHead(status, { location: "/elsewhere", connection: "close" })
      .end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  context.after(() => server.close());
  await once(server, "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

test("OpenAI's list comes newest first, without what cannot chat", async (context) => {
  const data = ["old", "text-embedding-9", "new"].map((id, created) => ({ id, created }));
  const { url, requests } = await serve(context, { data });
  const models = await listModels(sourceAt(`${url}/v1/?version=2`), "key");
  assert.deepEqual(
    models.map(({ id }) => id),
    ["new", "old"],
  );
  assert.equal(requests[0]?.url, "/v1/models?version=2");
  assert.equal(requests[0].headers.authorization, "Bearer key");
});

test("Anthropic's list leaves out retired models", async (context) => {
  const data = [
    { id: "a", display_name: "A", lifecycle: "active" },
    { id: "b", display_name: "B", lifecycle: "retired" },
  ];
  const { url, requests } = await serve(context, { data });
  assert.deepEqual(await listModels({ api: "anthropic", url }, "key"), [{ id: "a", name: "A" }]);
  assert.equal(requests[0]?.headers["x-api-key"], "key");
});

test("Google's list keeps the models that generate", async (context) => {
  const models = [
    { name: "models/a", displayName: "A", supportedGenerationMethods: ["generateContent"] },
    { name: "models/b", displayName: "B", supportedGenerationMethods: ["predict"] },
  ];
  const { url, requests } = await serve(context, { models });
  assert.deepEqual(await listModels({ api: "google", url }, "key"), [{ id: "a", name: "A" }]);
  assert.equal(requests[0]?.headers["x-goog-api-key"], "key");
});

test("a login in the address is sent as a header", async (context) => {
  const { url, requests } = await serve(context, { data: null });
  assert.deepEqual(await listModels(sourceAt(url.replace("//", "//me:p%40ss@")), ""), []);
  assert.equal(requests[0]?.headers.authorization, `Basic ${btoa("me:p@ss")}`);
});

test("a failure is named, and the key follows no redirect", async (context) => {
  for (const [status, reason] of [
    [401, /key was refused/],
    [307, /HTTP 307/],
    [200, /not a list/],
  ] as const) {
    const { url, requests } = await serve(context, "a page", status);
    await assert.rejects(listModels(sourceAt(url), "key"), reason);
    assert.equal(requests.length, 1);
  }
});
