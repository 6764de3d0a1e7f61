/** What events and failures do to a turn. */

import { isLive, labelOf } from "../shared/chat";
import type { Attachment, Turn } from "../shared/messages";
import type { Citation, Run, RunEvent } from "../shared/protocol";

export function newTurn(id: number, question: string, attachments: Attachment[]): Turn {
  return { id, question, attachments, run: null, draft: "", calls: [], error: null, note: null };
}

export function storedTurn(id: number, run: Run): Turn {
  const turn = { ...newTurn(id, run.title, []), run };
  // Its events go to the process that runs it, so here it would never end.
  if (isLive(run))
    abandon(turn, "This was still running elsewhere. Open it from History to see how it ends.");
  return turn;
}

export function conversationsOf(turns: Turn[]): string[] {
  return [...new Set(turns.flatMap(({ run }) => (run ? [run.conversation] : [])))];
}

export function applyEvent(turn: Turn, event: RunEvent): void {
  switch (event.kind) {
    case "run":
      turn.run = { ...event.state, children: turn.run?.children ?? [] };
      break;
    case "child":
      if (turn.run) {
        const others = turn.run.children.filter(({ id }) => id !== event.state.id);
        turn.run.children = [...others, event.state].sort((a, b) => a.id - b.id);
      }
      break;
    case "tool":
      turn.calls.push({ child: event.child, call: event.call });
      break;
    case "text":
      turn.draft = (event.restart ? "" : turn.draft) + event.text;
  }
}

/** Ends whatever the server never will. Finished children keep their reports. */
export function abandon(turn: Turn, error: string): void {
  turn.error = error;
  if (turn.run) turn.run.asking = [];
  for (const state of turn.run ? [turn.run, ...turn.run.children] : []) {
    if (isLive(state))
      Object.assign(state, { status: "failed", step: "", ended: Date.now() / 1000 });
  }
}

/** Those that can be opened, once each: the answer's, then the children's. */
export function readCitations(turn: Turn): Citation[] {
  const read = allCitations(turn).filter(({ verified, uri }) => verified && uri);
  return [...new Map(read.map((citation) => [labelOf(citation), citation])).values()];
}

export function allCitations({ run }: Turn): Citation[] {
  return run ? [run, ...run.children].flatMap(({ citations }) => citations) : [];
}
