/** What each status means, and how it is worded and drawn. */

import { counted, isLive } from "../shared/chat";
import type { Turn } from "../shared/messages";
import type { Child, Prompt, Status } from "../shared/protocol";

export const STATUS: Record<Status, { word: string; icon: string }> = {
  queued: { word: "Queued", icon: "circle-large-outline" },
  running: { word: "Running", icon: "loading" },
  completed: { word: "Done", icon: "check" },
  partial: { word: "Partial", icon: "warning" },
  failed: { word: "Failed", icon: "error" },
  stalled: { word: "Stalled", icon: "watch" },
  cancelled: { word: "Stopped", icon: "circle-slash" },
};

export const WAITING_ICON = "clockface";

/** Held back by the provider, which is neither work nor a stall. */
export function isWaiting({ status, rateLimited }: Pick<Child, "status" | "rateLimited">): boolean {
  return status === "running" && rateLimited;
}

/** It ended before its work did, and can be run again. */
export function brokeOff(status: Status): boolean {
  return status === "failed" || status === "stalled" || status === "cancelled";
}

/** Why it ended so. A remedy's words leave out the advice on variables and the config file. */
export function causeOf({ cause, remedy }: Pick<Child, "cause" | "remedy">): string | null {
  return remedy?.problem ?? cause;
}

/** Only such a child can be run again by itself: any other has what its parent gave it. */
export function isExplorer({ agent }: Pick<Child, "agent">): boolean {
  return agent === null || agent === "explore";
}

/** A finished part of an answer that no model wrote. */
export function isIndexSection({ model, status }: Pick<Child, "model" | "status">): boolean {
  return model === null && status === "completed";
}

/** What a run's children are doing, as a heading. */
export function activity(children: Pick<Child, "agent">[]): string {
  return children.every(isExplorer) ? "Exploring" : "Working";
}

export function isWorking(turn: Turn): boolean {
  return turn.error === null && (turn.run === null || isLive(turn.run));
}

/** Like `3 children, 1 stopped`: any child that did not complete is accounted for. */
export function tally(children: Pick<Child, "status">[]): string {
  const mishaps = (["partial", "failed", "stalled", "cancelled"] as const).flatMap((status) => {
    const count = children.filter((child) => child.status === status).length;
    return count ? [`${count} ${STATUS[status].word.toLowerCase()}`] : [];
  });
  return [counted(children.length, "child", "children"), ...mishaps].join(", ");
}

/** Like `1 of 3 finished`. */
export function progress(children: Pick<Child, "status">[]): string {
  const ended = children.filter((child) => !isLive(child));
  return `${ended.length} of ${children.length} finished`;
}

/** A prompt, for screen readers. */
export function request({ kind, title, note }: Prompt): string {
  return kind === "question" ? `Question: ${title}` : `Approval needed: ${title}. ${note}`.trim();
}

/** For screen readers. It changes at a run's milestones, and never with streamed text. */
export function announcement(turn: Turn): string {
  if (turn.error !== null) return turn.error;
  if (!turn.run || isLive(turn.run)) {
    const children = turn.run?.children ?? [];
    return children.length ? `${activity(children)}: ${progress(children)}.` : "Working.";
  }
  const { status, citations } = turn.run;
  if (status !== "completed") return `${STATUS[status].word}. ${causeOf(turn.run) ?? ""}`.trim();
  const read = citations.filter((citation) => citation.verified).length;
  return `Answer ready. Citations read: ${read} of ${citations.length}.`;
}
