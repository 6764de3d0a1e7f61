/** A turn as Markdown to keep. */

import { posix } from "node:path";
import { labelOf } from "../shared/chat";
import type { Turn } from "../shared/messages";
import { readCitations } from "./turns";

/** In the server's Markdown: a fenced block, an escape, or a code span and its mark. */
const CODE =
  /^[ >\d.)*+-]*(`{3,}|~{3,})[^`\n]*\n[^]*?^[ >]*\1[`~]* *$|\\.|(!?)(`+)(?!`)(.+?)(?<!`)\3(?!`)( \(not read\))?/gm;

/** `address` says how a link is to name a cited file. */
export function toMarkdown(turn: Turn, address: (uri: string) => string): string {
  const read = new Map(readCitations(turn).map((citation) => [labelOf(citation), citation]));
  const reports = (turn.run?.children ?? [])
    .filter(({ report }) => report)
    .map(({ prompt, report }) => `## ${heading(prompt)}\n\n${report}`);
  const body = (turn.run?.answer || reports.join("\n\n")).replace(
    CODE,
    (all, _fence, bang?: string, ticks?: string, label?: string, unread?: string) => {
      const citation = label && !unread ? read.get(label.trim()) : undefined;
      if (!citation?.uri || !ticks) return all;
      if (citation.stale) return `${all} (changed)`;
      const { uri, moved } = citation;
      const [line, endLine] = [citation.line + moved, citation.endLine + moved];
      const lines = endLine > line ? `L${line}-L${endLine}` : `L${line}`;
      const target = address(uri).replaceAll("(", "%28").replaceAll(")", "%29");
      // After a bare "!", a link would be an image.
      return `${bang ? "\\!" : ""}[${bang ? all.slice(1) : all}](${target}#${lines})`;
    },
  );
  return `# ${heading(turn.question)}\n\n${body.trim()}\n`;
}

/** How a file at one URI links to another: by a relative path, if there is one. */
export function linkFrom(file: string, target: string): string {
  const [from, to] = [located(file), located(target)];
  if (from.volume !== to.volume) return target;
  const way = posix.relative(posix.dirname(from.path), to.path);
  return way.split("/").map(encodeURIComponent).join("/");
}

/** A drive is `C:` from the server and `c%3A` from the editor. */
function located(uri: string): { volume: string; path: string } {
  const { protocol, host, pathname } = new URL(uri);
  const whole = decodeURIComponent(pathname);
  const drive = /^\/[a-z]:(?=\/)/i.exec(whole)?.[0] ?? "";
  return { volume: protocol + host + drive.toLowerCase(), path: whole.slice(drive.length) };
}

function heading(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>#&]/g, "\\$&");
}
