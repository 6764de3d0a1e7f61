/** Code as rows of coloured pieces. It is data, so that no text ever reaches the page as HTML. */

import hljs from "highlight.js/lib/common";

export interface Piece {
  text: string;
  /** highlight.js's classes, or empty. */
  scope: string;
}

export interface Row {
  /** A line number, `⋮` for lines left out, or empty. */
  gutter: string;
  pieces: Piece[];
}

/** Some grammars take quadratic time, so longer code stays plain. */
const MAX_HIGHLIGHTED_CHARS = 12_000;
const GAP = "⋮";
const ENTITIES: Record<string, string> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&#x27;": "'",
};

/** A code block. If each line starts with its number, as the index writes them, those go in the gutter. */
export function blockRows(code: string, language: string): Row[] {
  const lines = code.split("\n").map((line) => /^ *(\d+|⋮)(?: {2}(.*))?$/s.exec(line));
  if (!lines.every((line) => line !== null) || !countsUp(lines.map((line) => line[1] ?? ""))) {
    return highlight(code, language).map((pieces) => ({ gutter: "", pieces }));
  }
  const rows: Row[] = [];
  let stretch: string[] = [];
  // Each stretch is coloured alone: a gap may hide the end of a string or comment.
  lines.forEach(([, gutter = "", text = ""], at) => {
    if (gutter === GAP) {
      rows.push({ gutter, pieces: [{ text, scope: "hljs-comment" }] });
      return;
    }
    stretch.push(text);
    if ((lines[at + 1]?.[1] ?? GAP) !== GAP) return;
    rows.push(...numberedRows(stretch.join("\n"), language, Number(gutter) - stretch.length + 1));
    stretch = [];
  });
  return rows;
}

export function numberedRows(code: string, language: string, first: number): Row[] {
  return highlight(code, language).map((pieces, at) => ({ gutter: String(first + at), pieces }));
}

export function languageOf(path: string): string {
  return path.split(/[./]/).at(-1) ?? "";
}

export function dedent(code: string): string {
  const lines = code.split("\n");
  const indent = Math.min(...lines.map((line) => line.search(/\S/)).filter((at) => at >= 0));
  return lines.map((line) => line.slice(indent)).join("\n");
}

/** The pieces of each line. */
export function highlight(code: string, language: string): Piece[][] {
  if (code.length > MAX_HIGHLIGHTED_CHARS || !hljs.getLanguage(language)) {
    return code.split("\n").map((text) => [{ text, scope: "" }]);
  }
  const html = hljs.highlight(code, { language, ignoreIllegals: true }).value;
  const lines: Piece[][] = [[]];
  const scopes: string[] = [];
  for (const [token, opened] of html.matchAll(/<span class="([^"]*)">|<\/span>|\n|[^<\n]+/g)) {
    if (opened !== undefined) scopes.push(opened);
    else if (token === "</span>") scopes.pop();
    else if (token === "\n") lines.push([]);
    else {
      const text = token.replace(/&[#\w]+;/g, (entity) => ENTITIES[entity] ?? entity);
      lines.at(-1)?.push({ text, scope: scopes.at(-1) ?? "" });
    }
  }
  return lines;
}

function countsUp(gutters: string[]): boolean {
  return gutters.every((gutter, at) => {
    const before = gutters[at - 1] ?? GAP;
    return gutter === GAP || before === GAP || Number(gutter) === Number(before) + 1;
  });
}
