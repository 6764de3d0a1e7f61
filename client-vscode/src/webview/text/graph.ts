/** The text tree of a symbol's neighbourhood, as rows to draw from top to bottom. */

import { NOT_READ } from "./labels";

export interface Row {
  name: string;
  /** The label of its citation. A relation, or a count of what is left out, has none. */
  place: string | null;
  unread: boolean;
  /** 0 is the symbol, 1 a relation, 2 a neighbour and 3 a neighbour's neighbour. */
  depth: number;
  /** Whether it leads to the symbol, and so stands above it. */
  inward: boolean;
  relation: string;
  /** The row that its edge joins. */
  joins: Row | null;
}

const MAX_ROWS = 60;
const LINE = /^((?:│ {2}| {3}){0,2}[├└]─ )?(\S+(?: \S+)*)(?: {2}(\S.*:\d+(?:-\d+)?))?$/;

/** Null for anything but a symbol, its relations and up to two levels of nodes under each. */
export function parseGraph(text: string): Row[] | null {
  const lines = text.split("\n");
  if (lines.length < 3 || lines.length > MAX_ROWS) return null;
  const rows: Row[] = [];
  const open: Row[] = [];
  for (const line of lines) {
    const unread = line.endsWith(NOT_READ);
    const [, lead = "", name, place = null] =
      LINE.exec(unread ? line.slice(0, -NOT_READ.length) : line) ?? [];
    const depth = lead.length / 3;
    if (!name || depth > open.length || (depth === 0) !== (rows.length === 0)) return null;
    if (depth < 2 && (depth === 0) !== (place !== null)) return null;
    open.length = depth;
    const relation = depth === 1 ? name : (open[1]?.name ?? "");
    const joins = depth === 1 ? null : (open[depth === 2 ? 0 : 2] ?? null);
    const row = { name, place, unread, depth, inward: relation.endsWith(" by"), relation, joins };
    open.push(row);
    rows.push(row);
  }
  return inFlowOrder(rows);
}

/** Every arrow then points down: what leads to a row stands above it. */
function inFlowOrder(rows: Row[]): Row[] {
  const above = rows
    .filter((row) => row.inward && row.depth < 3)
    .flatMap((row) => [...rows.filter((other) => other.joins === row), row]);
  return [...above, ...rows.filter((row) => !row.inward)];
}
