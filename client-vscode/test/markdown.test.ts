import assert from "node:assert/strict";
import { test } from "node:test";
import { toMarkdown } from "../src/host/markdown";
import { run, turn } from "./samples";

function check(answer: string, expected: string): void {
  const citation = { path: "a.py", line: 2, endLine: 4, excerpt: "" };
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
