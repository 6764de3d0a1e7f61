/** What the server sends and takes, as far as the extension uses it. See docs/protocol.md. */

export type Status =
  "queued" | "running" | "completed" | "partial" | "failed" | "stalled" | "cancelled";

export interface Citation {
  path: string;
  line: number;
  endLine: number;
  verified: boolean;
  uri: string | null;
  excerpt: string | null;
  fingerprint: string | null;
  /** Lines to add, to find the cited ones now. */
  moved: number;
  /** They have changed, or now fit several places. */
  stale: boolean;
}

export interface Usage {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  cost: number | null;
}

interface State {
  status: Status;
  cause: string | null;
  step: string;
  model: string | null;
  citations: Citation[];
  usage: Usage;
  started: number | null;
  ended: number | null;
}

export interface Child extends State {
  id: number;
  parent: number | null;
  /** Its persona. */
  agent: string | null;
  prompt: string;
  report: string;
}

export interface Run extends State {
  run: string;
  conversation: string;
  title: string;
  answer: string;
  context: { tokens: number; window: number | null } | null;
  children: Child[];
  /** As given in the request that started it. */
  tag?: string | null;
  /** The main persona, if one answered. */
  agent: string | null;
  /** At most one. */
  asking: Prompt[];
  todos: Todo[];
  edited: string[];
  denied: string[];
  /** Null unless it is a review. */
  findings: Finding[] | null;
  /** What to ask, and whom, to accept its plan. */
  offer: { agent: string; question: string } | null;
}

/** What a run waits for the user to answer. All of it is plain text. */
export interface Prompt {
  id: number;
  kind: "edit" | "command" | "workers" | "question";
  title: string;
  note: string;
  /** A unified diff, the command, or the workers' tasks. */
  detail: string;
  /** For an approval, the last refuses. A question also takes any other text. */
  options: string[];
}

export interface Todo {
  text: string;
  status: "pending" | "doing" | "done";
}

export interface Finding {
  path: string;
  uri: string;
  line: number;
  endLine: number;
  severity: "error" | "warning" | "information";
  message: string;
}

export interface Summary {
  conversation: string;
  title: string;
  /** Unix seconds. */
  updated: number;
  runs: number;
}

export interface IndexState {
  files: number;
  parsed: number;
  parsable: number;
  ready: boolean;
  skipped: Record<string, string>;
}

export type RunEvent = { run: string } & (
  | { kind: "run"; state: Omit<Run, "children"> }
  | { kind: "child"; state: Child }
  | { kind: "tool"; child: number | null; call: string }
  | { kind: "text"; text: string; restart: boolean }
);

/** A symbol or, with `symbol` null, a file. */
export interface Completion {
  path: string;
  uri: string;
  symbol: string | null;
  kind: string;
  line: number;
  endLine: number;
}

export interface Persona {
  name: string;
  description: string;
}

export type ModelPart =
  | { kind: "text"; text: string }
  | { kind: "call"; id: string; name: string; input: object }
  | { kind: "result"; id: string; text: string };

/** `outrider/model`: the server asks for one response from the editor's model. */
export interface ModelRequest {
  id: string;
  /** `VENDOR/ID`, or empty for any. */
  model: string;
  instructions: string;
  messages: { role: "user" | "assistant"; parts: ModelPart[] }[];
  tools: { name: string; description: string; schema: object }[];
  maxOutputTokens?: number | null;
}

/** `outrider/modelPart`: a piece of that response, sent before the reply. */
export interface ModelPartParams {
  id: string;
  part: ModelPart;
}

export interface ModelReply {
  inputTokens: number;
  outputTokens: number;
  window: number | null;
  /** Set if the response was ended at `maxOutputTokens`. */
  cut?: true;
}
