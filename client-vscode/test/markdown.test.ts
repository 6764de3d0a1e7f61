import assert from "node:assert/strict";
import { test } from "node:test";
import { linkFrom, toMarkdown } from "../src/host/markdown";
import { run, turn } from "./samples";

function check(answer: string, expected: string, now = { moved: 0, stale: false }): void {
  const citation = { path: "a.py", line: 2, endLine: 4, excerpt: "", fingerprint: "f", ...now };
  const citations = [{ ...citation, verified: true, uri: "file:///w(1)/a.py" }];
  const markdown = toMarkdown(turn(run({ answer, citations })), (uri) => uri);
  assert.equal(markdown, `# Is \\<b\\> used?\n\n${expected}\n`);
}

const LINK = "[`a.py:2-4`](file:///w%281%29/a.py#L2-L4)";

test("a citation that was read becomes a link, and never an image", () => {
  check("See `x` in `a.py:2-4`.", `See \`x\` in ${LINK}.`);
  check("Look!`a.py:2-4`", `Look\\!${LINK}`);
});

test("other code stays as it is", () => {
  for (const text of ["`a.py:2-4` (not read)", "`a.py:9`", "````\n```\n`a.py:2-4`\n````"]) {
    check(text, text);
  }
  check(
    "- ```py\n  `a.py:2-4`\n  ```\n\n`a.py:2-4`",
    `- \`\`\`py\n  \`a.py:2-4\`\n  \`\`\`\n\n${LINK}`,
  );
});

test("a link follows lines that moved, and lines that changed get none", () => {
  check("`a.py:2-4`", LINK.replace("L2-L4", "L5-L7"), { moved: 3, stale: false });
  check("`a.py:2-4`", "`a.py:2-4` (changed)", { moved: 0, stale: true });
});

test("a saved answer's links are relative, however the drive is written", () => {
  assert.equal(linkFrom("file:///w/docs/a.md", "file:///w/b%20c.py"), "../b%20c.py");
  assert.equal(linkFrom("file:///c%3A/My%20App/a.md", "file:///C:/My%20App/src/b.py"), "src/b.py");
  assert.equal(linkFrom("file://nas/w/a.md", "file://nas/w/b.py"), "b.py");
});

test("a link to another drive or machine is whole", () => {
  for (const target of ["file:///D:/w/b.py", "file://nas/w/b.py"]) {
    assert.equal(linkFrom("file:///c%3A/w/a.md", target), target);
  }
});
