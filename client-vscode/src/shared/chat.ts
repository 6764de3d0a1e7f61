/** What the host and the sidebar must read, and word, in the same way. */

import type { Turn } from "./messages";
import type { Citation, Prompt, Remedy, Status } from "./protocol";

export type Lines = Pick<Citation, "path" | "line" | "endLine">;

export function labelOf({ path, line, endLine }: Lines): string {
  return endLine > line ? `${path}:${line}-${endLine}` : `${path}:${line}`;
}

export function isLive({ status }: { status: Status }): boolean {
  return status === "queued" || status === "running";
}

/** What the user has yet to answer. No other prompt has its `key`. */
export function awaited(turns: Turn[]): { turn: number; prompt: Prompt; key: string } | undefined {
  for (const { id, run } of turns) {
    const prompt = run?.asking[0];
    if (prompt) return { turn: id, prompt, key: `${run.run}/${prompt.id}` };
  }
  return undefined;
}

/** The turns that can be gone on with: the latest, and those before it back to a new question. */
export function openEnds(turns: Turn[]): Turn[] {
  const begun = turns.filter(({ run }) => run);
  return begun.slice(
    Math.max(
      0,
      begun.findLastIndex(({ run }) => !run?.after),
    ),
  );
}

/** The name in VS Code of the setting that would mend a failure. */
export function settingFor({ kind, name }: Remedy): string | undefined {
  if (kind !== "setting") return undefined;
  if (name === "proxy") return "http.proxy";
  return `outrider.${name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())}`;
}

/** Without its provider. */
export function modelName(model: string): string {
  return model.replace(/^[^:]+:/, "");
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}
