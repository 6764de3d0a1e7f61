import { newTurn } from "../src/host/turns";
import type { Turn } from "../src/shared/messages";
import type { Child, Run } from "../src/shared/protocol";

const usage = {
  requests: 0,
  inputTokens: 0,
  outputTokens: 0,
  cachedTokens: 0,
  editorRequests: 0,
  cost: null,
};
const state = {
  cause: null,
  remedy: null,
  sections: [],
  searches: [],
  step: "",
  rateLimited: false,
  model: null,
  citations: [],
  usage,
  started: 1,
  ended: null,
};

export function run(given: Partial<Run> = {}): Run {
  const own = {
    run: "r",
    conversation: "c",
    title: "",
    answer: "",
    context: null,
    agent: null,
    asking: [],
    todos: [],
    edited: [],
    denied: [],
    findings: null,
    offer: null,
    tag: null,
    reportUri: null,
    reverted: [],
    revertible: false,
    steps: [],
    topic: null,
    commands: [],
    sweeps: [],
    attachments: [],
    after: null,
  };
  return { ...state, ...own, status: "running", children: [], items: [], ...given };
}

export function child(given: Partial<Child>): Child {
  return {
    ...state,
    id: 1,
    parent: null,
    agent: null,
    prompt: "",
    report: "",
    sweep: null,
    status: "running",
    ...given,
  };
}

export function turn(run: Run | null): Turn {
  return { ...newTurn(1, "Is <b>\nused?", []), run };
}
