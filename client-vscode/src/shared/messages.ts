/** What passes between the extension host and the sidebar. The host owns all state but the draft. */

import type { Attached, Child, Citation, Completion, Persona, Refusal, Run } from "./protocol";

export interface Attachment {
  key: string;
  /** Like `cart.py`, `cart.py:8-10` or `Cart.total`. */
  label: string;
  path: string;
  kind: Attached["kind"];
}

/** What tells a citation from the others of its turn. */
export type Cited = Pick<Citation, "path" | "line" | "endLine" | "fingerprint">;

export interface Turn {
  id: number;
  question: string;
  attachments: Attachment[];
  /** Null until the server has started it. */
  run: Run | null;
  /** The answer as it streams. Its citations are inert. */
  draft: string;
  calls: { child: Child["id"] | null; call: string }[];
  /** Why it never started, or what happened to it when the server went away. */
  error: string | null;
  /** Something to know about how it was asked. */
  note: string | null;
  /** The files that the last revert left alone, and why. */
  unreverted: Refusal[];
  /** In a tour, the step that is showing, counted from 0. */
  step: number;
}

export interface Chat {
  server: { state: "starting" | "ready" | "failed"; message: string };
  hasFolder: boolean;
  turns: Turn[];
  /** Why the last chat did not come back. */
  problem: string | null;
  /** The child whose report the next question starts from, in place of any attachments. */
  following: Pick<Child, "id" | "prompt"> | null;
  /** What the next question will carry: the current file or selection, and any mentions. */
  attachments: Attachment[];
  personas: Persona[];
  persona: string;
  /** Its name for people, or null with no model. */
  model: string | null;
  verbose: boolean;
  paused: boolean;
  /** The citation last opened. */
  current: { turn: number; citation: Citation } | null;
}

export type ToSidebar =
  | { type: "chat"; chat: Chat }
  | { type: "completions"; query: string; items: Completion[] }
  | { type: "focus" };

export type ToHost =
  | { type: "ready" }
  | { type: "ask"; question: string }
  | { type: "stop" | "retry" | "remedy"; turn: number; child?: number }
  | { type: "follow"; turn: number; child: number }
  | { type: "unfollow" }
  | { type: "tour" }
  | { type: "refreshTour"; turn: number }
  | { type: "step"; turn: number; step: number }
  /** Null declines. */
  | { type: "answer"; turn: number; prompt: number; answer: string | null }
  | { type: "accept" | "revert"; turn: number }
  /** Of the prompt that is awaited. */
  | { type: "openDiff" }
  | { type: "openOutput"; turn: number; command: number }
  /** `index` counts within the run's `findings` or `edited`. */
  | { type: "openFinding" | "openEdited"; turn: number; index: number }
  | { type: "pause"; paused: boolean }
  | { type: "verbose"; verbose: boolean }
  | { type: "persona"; name: string }
  | { type: "chooseModel" }
  | { type: "complete"; query: string }
  | { type: "attach"; item: Completion }
  | { type: "detach"; key: string }
  /** The host opens it only if the turn really has this citation, and it was read. */
  | ({ type: "open"; turn: number } & Cited)
  | { type: "copy" | "save"; turn: number }
  | { type: "restart" | "openSettings" | "showLog" | "openFolder" };
