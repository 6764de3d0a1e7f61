/** A turn as Markdown to keep. */

import type { Turn } from "../shared/messages";
import { labelOf, readCitations } from "./turns";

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

function heading(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>#&]/g, "\\$&");
}
