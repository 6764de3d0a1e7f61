/** Where some lines of a text are after it has been edited. */

import { diffArrays } from "diff";

/** The first and the last line, counting from 1. */
export type LineRange = [number, number];

/** A diff that takes longer is of a file that was rewritten. */
const DIFF_MS = 200;

/** The range grows and shrinks with edits inside it. Undefined if nothing is left of it. */
export function followLines(
  before: string,
  after: string,
  range: LineRange,
): LineRange | undefined {
  if (before === after) return range;
  const [old, now] = [before.split(/\r?\n/), after.split(/\r?\n/)];
  return onlyPlace(old, now, range) ?? throughDiff(old, now, range);
}

/** Finds lines that are unchanged and like no others, also when they were cut and pasted. */
function onlyPlace(old: string[], now: string[], [first, last]: LineRange): LineRange | undefined {
  const block = old.slice(first - 1, last);
  const places = (lines: string[]) =>
    [...lines.keys()].filter((at) => block.every((line, by) => lines[at + by] === line));
  const [at, another] = places(now);
  const isUnique = at !== undefined && another === undefined && places(old).length === 1;
  return isUnique ? [at + 1, at + block.length] : undefined;
}

function throughDiff(
  old: string[],
  now: string[],
  [first, last]: LineRange,
): LineRange | undefined {
  const changes = diffArrays(old, now, { timeout: DIFF_MS }) ?? [];
  let [from, to] = [1, 1];
  let found: LineRange | undefined;
  changes.forEach(({ added, removed, count }, at) => {
    const [start, end] = [Math.max(first, from), Math.min(last, from + count - 1)];
    if (!added && start <= end) {
      const next = changes[at + 1];
      // A changed line is a removal and then an addition, which takes its place.
      if (!removed) found = [found?.[0] ?? start + to - from, end + to - from];
      else if (next?.added) found = [found?.[0] ?? to, to + next.count - 1];
    }
    if (!added) from += count;
    if (!removed) to += count;
  });
  return found;
}
