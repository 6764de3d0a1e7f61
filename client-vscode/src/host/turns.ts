/** What events and failures do to a turn. */

import { isLive, labelOf } from "../shared/chat";
import type { Attachment, Turn } from "../shared/messages";
import type { Attached, Citation, Run, ServerEvent } from "../shared/protocol";

export function newTurn(id: number, question: string, attachments: Attachment[]): Turn {
  return {
    id,
    question,
    attachments,
    run: null,
    draft: "",
    calls: [],
    error: null,
    note: null,
    unreverted: [],
    step: 0,
  };
}

export function storedTurn(id: number, run: Run): Turn {
  const turn = { ...newTurn(id, run.title, run.attachments.map(storedAttachment)), run };
  // Its events go to the process that runs it, so here it would never end.
  if (isLive(run))
    abandon(turn, "This was still running elsewhere. Open it from History to see how it ends.");
  return turn;
}

function storedAttachment({ label, kind, uri, line, endLine }: Attached): Attachment {
  const path = decodeURIComponent(new URL(uri).pathname);
  return { key: `${uri}#${line ?? ""}-${endLine ?? ""}`, label, path, kind };
}

export function conversationsOf(turns: Turn[]): string[] {
  return [...new Set(turns.flatMap(({ run }) => (run ? [run.conversation] : [])))];
}

export function applyEvent(turn: Turn, event: ServerEvent): void {
  switch (event.kind) {
    case "run":
      turn.run = {
        ...event.state,
        children: turn.run?.children ?? [],
        commands: turn.run?.commands ?? [],
        items: turn.run?.items ?? [],
      };
      break;
    case "child":
      if (turn.run) turn.run.children = replaced(turn.run.children, event.state);
      break;
    case "items":
      for (const item of event.items) if (turn.run) turn.run.items[item.id - 1] = item;
      break;
    case "command":
      if (turn.run) turn.run.commands = replaced(turn.run.commands, event.state);
      break;
    case "tool":
      turn.calls.push({ child: event.child, call: event.call });
      break;
    case "text":
      turn.draft = (event.restart ? "" : turn.draft) + event.text;
  }
}

/** `all` in order of id, with `item` in place of any that had its id. */
function replaced<Item extends { id: number }>(all: Item[], item: Item): Item[] {
  return [...all.filter(({ id }) => id !== item.id), item].sort((a, b) => a.id - b.id);
}

/** Ends whatever the server never will. Finished children keep their reports. */
export function abandon(turn: Turn, error: string): void {
  const ended = Date.now() / 1000;
  turn.error = error;
  if (turn.run) turn.run.asking = [];
  for (const state of turn.run ? [turn.run, ...turn.run.children] : []) {
    if (isLive(state)) Object.assign(state, { status: "failed", step: "", ended });
  }
  for (const command of turn.run?.commands ?? []) {
    if (command.status === "running") Object.assign(command, { status: "stopped", ended });
  }
}

/** Those that can be opened, once each: the answer's, then the children's. */
export function readCitations(turn: Turn): Citation[] {
  const read = allCitations(turn).filter(({ verified, uri }) => verified && uri);
  const first = new Map(read.toReversed().map((citation) => [labelOf(citation), citation]));
  return read.filter((citation) => first.get(labelOf(citation)) === citation);
}

export function allCitations({ run }: Turn): Citation[] {
  if (!run) return [];
  const places = run.items.flatMap(({ place }) => place ?? []);
  const citing = [run, ...run.children, ...run.items, ...run.steps];
  return [...citing.flatMap(({ citations }) => citations), ...places];
}
