/** Reading the unified diff of one file. */

export interface DiffRow {
  /** `gap` stands for the lines between two hunks. */
  kind: "added" | "removed" | "same" | "gap";
  /** In the old text for a removed line, and otherwise in the new. */
  line: number | null;
  text: string;
}

/** Drops only the headers. A line that it does not understand is shown as it is. */
export function diffRows(diff: string): DiffRow[] {
  const rows: DiffRow[] = [];
  const body = diff.replace(/^--- .*\n\+\+\+ .*\n/, "").replace(/\n$/, "");
  let [before, after] = [1, 1];
  for (const row of body ? body.split("\n") : []) {
    const hunk = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@$/.exec(row);
    const text = row.slice(1);
    if (hunk) {
      [before, after] = [Number(hunk[1]), Number(hunk[2])];
      if (rows.length) rows.push({ kind: "gap", line: null, text: "⋯" });
    } else if (row.startsWith("+")) rows.push({ kind: "added", line: after++, text });
    else if (row.startsWith("-")) rows.push({ kind: "removed", line: before++, text });
    else if (row.startsWith(" ")) {
      rows.push({ kind: "same", line: after++, text });
      before++;
    } else rows.push({ kind: "same", line: null, text: row });
  }
  return rows;
}
