// Generated from the server's models by `npm run protocol`. Do not edit.

export interface Protocol {
  Arguments: Arguments;
  Results: Results;
  FromServer: FromServer;
  Replies: Replies;
  ErrorData: ErrorData;
}
export interface Arguments {
  ask: GivenAsk;
  exploreSymbol: GivenExploreSymbol;
  impact: GivenImpact;
  sweep: GivenSweep;
  retry: GivenRetry;
  followUp: GivenFollowUp;
  delete: GivenStored;
  answer: GivenAnswer;
  cancel: GivenCancel;
  pause: GivenArgument;
  resume: GivenArgument;
  tour: GivenTour;
  exportTour: GivenExportTour;
  complete: GivenComplete;
  conversation: GivenStored;
  conversations: GivenArgument;
  export: GivenStored;
  locate: GivenLocate;
  personas: GivenArgument;
  revert: GivenRevert;
  status: GivenArgument;
}
export interface GivenAsk {
  wait?: boolean | null;
  tag?: string | null;
  question: string;
  conversation?: string | null;
  agent?: string | null;
  context?: GivenLocation[] | null;
}
export interface GivenLocation {
  uri: string;
  range: GivenRange;
  label?: string | null;
  kind?: ("file" | "selection" | "symbol") | null;
}
export interface GivenRange {
  start: GivenPosition;
  end: GivenPosition;
}
export interface GivenPosition {
  line: number;
  character: number;
}
export interface GivenExploreSymbol {
  wait?: boolean | null;
  tag?: string | null;
  uri?: string | null;
  position?: GivenPosition | null;
  symbol?: string | null;
  all?: boolean | null;
  conversation?: string | null;
}
export interface GivenImpact {
  wait?: boolean | null;
  tag?: string | null;
  base?: string | null;
  all?: boolean | null;
  conversation?: string | null;
}
export interface GivenSweep {
  wait?: boolean | null;
  tag?: string | null;
  question: string;
  over: string;
  only?: ("yes" | "no" | "unclear" | "not examined") | null;
  fresh?: boolean | null;
  conversation?: string | null;
}
export interface GivenRetry {
  wait?: boolean | null;
  tag?: string | null;
  conversation: string;
  run?: string | null;
  child?: number | null;
}
export interface GivenFollowUp {
  wait?: boolean | null;
  tag?: string | null;
  conversation: string;
  child: number;
  question: string;
  run?: string | null;
}
export interface GivenStored {
  conversation: string;
}
export interface GivenAnswer {
  run: string;
  id: number;
  answer?: string | null;
}
export interface GivenCancel {
  run?: string | null;
  child?: number | null;
}
export interface GivenArgument {}
export interface GivenTour {
  wait?: boolean | null;
  tag?: string | null;
  topic?: string | null;
}
export interface GivenExportTour {
  conversation: string;
  run?: string | null;
}
export interface GivenComplete {
  query: string;
  limit?: number | null;
}
export interface GivenLocate {
  path: string;
  line: number;
  endLine: number;
  fingerprint: string;
}
export interface GivenRevert {
  conversation?: string | null;
  run?: string | null;
  report?: string | null;
}
export interface Results {
  ask: RunState;
  exploreSymbol: RunState;
  impact: RunState;
  sweep: RunState;
  retry: RunState;
  followUp: RunState;
  delete: null;
  answer: null;
  cancel: null;
  pause: null;
  resume: null;
  tour: RunState;
  exportTour: string;
  complete: Completion[];
  conversation: RunState[];
  conversations: Summary[];
  export: string;
  locate: Drift;
  personas: Persona[];
  revert: Reverted;
  status: ServerStatus;
}
export interface RunState {
  status: "queued" | "running" | "completed" | "partial" | "failed" | "stalled" | "cancelled";
  cause: string | null;
  remedy: Remedy | null;
  step: string;
  /**
   * Whether its present step is to wait until the model's provider takes requests again.
   */
  rateLimited: boolean;
  model: string | null;
  citations: Citation[];
  searches: Search[];
  /**
   * The whole answer or report in parts, when the index wrote any of it. Else empty.
   */
  sections: ReportSection[];
  usage: Usage;
  started: number | null;
  ended: number | null;
  run: string;
  conversation: string;
  title: string;
  /**
   * The client's own name for the request that started it.
   */
  tag: string | null;
  answer: string;
  context: Context | null;
  children: ChildState[];
  /**
   * Empty unless it is a tour.
   */
  steps: Step[];
  reportUri: string | null;
  agent: string | null;
  asking: Prompt[];
  todos: Todo[];
  edited: string[];
  /**
   * Those of `edited` that the user has had restored since.
   */
  reverted: string[];
  commands: Command[];
  /**
   * What a rule, the mode or the lack of an approval kept from being done.
   */
  denied: string[];
  /**
   * None unless it is a review.
   */
  findings: Finding[] | null;
  offer: Offer | null;
  sweeps: Sweep[];
  /**
   * Those of all its sweeps, in order of id. One that changes is replaced.
   */
  items: Item[];
  /**
   * Whether it has edits that have not been reverted.
   */
  revertible: boolean;
  attachments: Attached[];
  /**
   * The run and child that this retries or follows up. That run can still be resumed.
   */
  after: [string, number] | null;
  /**
   * What a tour is of, unless that is the whole project.
   */
  topic: string | null;
}
/**
 * Enter a key, change a setting, or choose another model.
 */
export interface Remedy {
  kind: "key" | "setting" | "model";
  /**
   * A key's provider (empty for the key of `base_url`), a setting's name, or `proxy`.
   */
  name: string;
  /**
   * The cause, in words that name no setting or variable.
   */
  problem: string;
}
export interface Citation {
  path: string;
  line: number;
  endLine: number;
  /**
   * Whether its author was shown these lines. Users see "read" and "not read".
   */
  verified: boolean;
  uri: string | null;
  /**
   * Cut from the text that was shown. Like `uri`, only a verified citation has one.
   */
  excerpt: string | null;
  /**
   * Of the lines, so that they can be found after edits.
   */
  fingerprint: string | null;
  moved: number;
  /**
   * In a stored run that is opened again: how far the lines have moved, or that they are gone.
   */
  stale: boolean;
}
/**
 * A citation of a whole search, for a claim such as "only one place does this".
 */
export interface Search {
  pattern: string;
  scope: string;
  /**
   * Matching lines, as the server counted them. None when its author made no such search.
   */
  count: number | null;
}
export interface ReportSection {
  /**
   * What it holds, such as "callers" or "neighbourhood". Any kind can be shown as Markdown.
   */
  kind: string;
  /**
   * Plain text. Empty for a section that needs no heading.
   */
  title: string;
  markdown: string;
  /**
   * When set, a client may draw this in place of the Markdown.
   */
  graph: Graph | null;
}
/**
 * A symbol and its neighbours.
 */
export interface Graph {
  centre: Neighbour;
  relations: Relation[];
}
/**
 * A node of a graph. Its place is that of one of the report's citations.
 */
export interface Neighbour {
  name: string;
  path: string;
  line: number;
  /**
   * The text of that line.
   */
  source: string;
  /**
   * Nodes that are related to this one as it is to the centre. These have none of their own.
   */
  beyond: Neighbour[];
}
export interface Relation {
  /**
   * Such as "used by" or "calls".
   */
  name: string;
  /**
   * Whether its nodes lead to the centre, as callers do.
   */
  inward: boolean;
  nodes: Neighbour[];
  /**
   * How many further nodes were left out.
   */
  more: number;
}
export interface Usage {
  requests: number;
  inputTokens: number;
  outputTokens: number;
  /**
   * The part of the input that the provider read from its cache.
   */
  cachedTokens: number;
  /**
   * The requests that went to the editor's own model, and so count against the user's plan.
   */
  editorRequests: number;
  /**
   * US dollars. None once any request had no known price.
   */
  cost: number | null;
}
/**
 * How full the main agent's context is. Children do not count.
 */
export interface Context {
  tokens: number;
  window: number | null;
}
export interface ChildState {
  status: "queued" | "running" | "completed" | "partial" | "failed" | "stalled" | "cancelled";
  cause: string | null;
  remedy: Remedy | null;
  step: string;
  /**
   * Whether its present step is to wait until the model's provider takes requests again.
   */
  rateLimited: boolean;
  model: string | null;
  citations: Citation[];
  searches: Search[];
  /**
   * The whole answer or report in parts, when the index wrote any of it. Else empty.
   */
  sections: ReportSection[];
  usage: Usage;
  started: number | null;
  ended: number | null;
  /**
   * Counts from 1 within its run.
   */
  id: number;
  parent: number | null;
  prompt: string;
  /**
   * Its persona, when a main agent sent it out.
   */
  agent: string | null;
  report: string;
  /**
   * The sweep whose items it judges, if any.
   */
  sweep: number | null;
}
export interface Step {
  /**
   * Plain text. No other step of the tour has it.
   */
  title: string;
  /**
   * What the map calls it.
   */
  name: string;
  kind:
    | "about"
    | "start"
    | "router"
    | "guard"
    | "sender"
    | "route"
    | "code"
    | "table"
    | "job"
    | "event"
    | "setting"
    | "core"
    | "test";
  /**
   * Checked Markdown. It is the index's until a child has written its own.
   */
  text: string;
  /**
   * The lines that the step is about, then the others that its text cites.
   */
  citations: Citation[];
  links: StepLink[];
  citation: Citation1;
  /**
   * Whether lines that it cites have changed or gone.
   */
  stale: boolean;
}
/**
 * An arrow of the map.
 */
export interface StepLink {
  /**
   * The step that it leads to, counted from 0.
   */
  to: number;
  /**
   * Such as "calls", "writes" or a route's name.
   */
  label: string;
  confirmed: boolean;
}
/**
 * The lines that the step is about.
 */
export interface Citation1 {
  path: string;
  line: number;
  endLine: number;
  /**
   * Whether its author was shown these lines. Users see "read" and "not read".
   */
  verified: boolean;
  uri: string | null;
  /**
   * Cut from the text that was shown. Like `uri`, only a verified citation has one.
   */
  excerpt: string | null;
  /**
   * Of the lines, so that they can be found after edits.
   */
  fingerprint: string | null;
  moved: number;
  /**
   * In a stored run that is opened again: how far the lines have moved, or that they are gone.
   */
  stale: boolean;
}
/**
 * Something that the run waits for the user to answer. All its text is plain text.
 */
export interface Prompt {
  /**
   * Counts from 1 within its run.
   */
  id: number;
  kind: "edit" | "command" | "workers" | "paths" | "question";
  title: string;
  /**
   * A unified diff, the command, the workers' tasks or paths. Show all of it before asking.
   */
  detail: string;
  /**
   * Where a command would run, and what is unsaved. Show it with the title.
   */
  note: string;
  /**
   * Files with the user's unsaved typing, which an edit would save or a command not see.
   */
  unsaved: string[];
  change: Change | null;
  /**
   * A `question` also takes any other text. No answer at all means no.
   */
  options: string[];
}
/**
 * A file's whole text before and after an edit, for a diff editor.
 */
export interface Change {
  path: string;
  uri: string;
  /**
   * None for a new file.
   */
  before: string | null;
  after: string;
}
export interface Todo {
  text: string;
  status: "pending" | "doing" | "done";
}
/**
 * A shell command that an agent ran, or is running.
 */
export interface Command {
  /**
   * That of its tool call.
   */
  id: number;
  child: number | null;
  command: string;
  sandboxed: boolean;
  status: "running" | "exited" | "timedOut" | "stopped";
  exitStatus: number | null;
  started: number;
  ended: number | null;
  /**
   * Stdout and stderr as plain text. The middle of a long one is left out, with a mark.
   */
  output: string;
  /**
   * Sentences on what it did not see, such as hidden files and unsaved changes.
   */
  notes: string[];
}
/**
 * A reviewer's remark on lines that it read.
 */
export interface Finding {
  path: string;
  uri: string;
  line: number;
  endLine: number;
  severity: "error" | "warning" | "information";
  message: string;
  /**
   * Of the lines, so that they can be found after edits.
   */
  fingerprint: string | null;
  /**
   * Whether those lines have since changed or gone.
   */
  stale: boolean;
}
/**
 * What accepting a plan does: ask `agent` this `question`, in the same conversation.
 */
export interface Offer {
  agent: string;
  question: string;
}
export interface Sweep {
  /**
   * Counts from 1 within its run.
   */
  id: number;
  question: string;
  over: string;
  /**
   * How many items there are and what they are likely to cost, as said before it began.
   */
  plan: string;
  /**
   * Sentences on what may be missing from its items.
   */
  notes: string[];
}
export interface Item {
  /**
   * Counts from 1 within its run.
   */
  id: number;
  sweep: number;
  path: string;
  line: number;
  name: string;
  /**
   * Such as that it is only a possible caller, or how it changed.
   */
  note: string;
  /**
   * Its line, to be opened. None if its file was deleted.
   */
  place: Citation | null;
  /**
   * The last that was asked about it. None if none was, or the verdict is an earlier run's.
   */
  child: number | null;
  answer: ("yes" | "no" | "unclear") | null;
  /**
   * Checked Markdown: the answer, a colon and the reason. None if no child gave one.
   */
  verdict: string | null;
  citations: Citation[];
  /**
   * The verdict is an earlier run's, and its evidence has not changed.
   */
  reused: boolean;
  /**
   * Lines of a long item that its child gave a verdict without reading.
   */
  unreadLines: number;
}
/**
 * An attachment as clients show it beside its question.
 */
export interface Attached {
  label: string;
  kind: "file" | "selection" | "symbol";
  uri: string;
  line: number | null;
  endLine: number | null;
}
/**
 * A symbol or a file whose name holds what was typed.
 */
export interface Completion {
  path: string;
  uri: string;
  /**
   * None for a file.
   */
  symbol: string | null;
  kind: string;
  line: number;
  endLine: number;
}
export interface Summary {
  conversation: string;
  title: string;
  updated: number;
  runs: number;
}
/**
 * How far cited lines have moved, and whether they have changed or gone.
 */
export interface Drift {
  moved: number;
  stale: boolean;
}
export interface Persona {
  name: string;
  description: string;
}
/**
 * What came of reverting a run's edits.
 */
export interface Reverted {
  reverted: string[];
  refused: Refusal[];
  /**
   * Both lists, in words.
   */
  message: string;
}
export interface Refusal {
  path: string;
  reason: string;
}
export interface ServerStatus {
  model: string | null;
  runs: RunState[];
  paused: boolean;
  index: IndexState;
}
export interface IndexState {
  files: number;
  parsed: number;
  parsable: number;
  ready: boolean;
  /**
   * Why each skipped path was skipped.
   */
  skipped: {
    [k: string]: string;
  };
}
export interface FromServer {
  "outrider/event":
    RunEvent | ChildEvent | ItemsEvent | CommandEvent | ToolEvent | ToolEndEvent | TextEvent;
  "outrider/index": IndexState;
  "outrider/model": ModelRequest & { id: string };
  "outrider/modelInfo": Pick<ModelRequest, "model">;
  "outrider/save": Save;
}
/**
 * The run began, changed or ended. Its children, commands and items have their own events.
 */
export interface RunEvent {
  kind: "run";
  run: string;
  state: Omit<RunState, "children" | "commands" | "items">;
}
export interface ChildEvent {
  kind: "child";
  run: string;
  state: ChildState;
}
/**
 * Items of a sweep were listed, given to a child, or judged.
 */
export interface ItemsEvent {
  kind: "items";
  run: string;
  items: Item[];
}
/**
 * A command began, wrote more, or ended.
 */
export interface CommandEvent {
  kind: "command";
  run: string;
  state: Command;
}
/**
 * An agent called a tool. A `ToolEndEvent` always follows.
 */
export interface ToolEvent {
  kind: "tool";
  run: string;
  child: number | null;
  /**
   * Counts from 1 within its run.
   */
  id: number;
  call: string;
}
export interface ToolEndEvent {
  kind: "toolEnd";
  run: string;
  child: number | null;
  id: number;
  seconds: number;
  /**
   * Why the call was refused, failed or was cut short.
   */
  error: string | null;
}
/**
 * More of the main agent's answer. Its citations have not been checked yet.
 */
export interface TextEvent {
  kind: "text";
  run: string;
  text: string;
  /**
   * The text so far was a remark before a tool call, or was rejected: replace it.
   */
  restart: boolean;
}
export interface ModelRequest {
  model: string;
  instructions: string;
  messages: ModelMessage[];
  tools: ModelTool[];
  maxOutputTokens: number | null;
}
export interface ModelMessage {
  role: "user" | "assistant";
  parts: (ModelText | ModelCall | ModelResult)[];
}
export interface ModelText {
  kind: "text";
  text: string;
}
export interface ModelCall {
  kind: "call";
  id: string;
  name: string;
  input: {
    [k: string]: unknown;
  };
}
export interface ModelResult {
  kind: "result";
  id: string;
  text: string;
}
export interface ModelTool {
  name: string;
  description: string;
  schema: {
    [k: string]: unknown;
  };
}
/**
 * Asks an editor to save its buffer of a file, provided that it holds `text`.
 */
export interface Save {
  uri: string;
  /**
   * With LF line ends and no BOM.
   */
  text: string;
}
export interface Replies {
  "outrider/model": ModelReply;
  "outrider/modelInfo": ModelInfo;
  "outrider/save": Saved;
}
export interface ModelReply {
  inputTokens: number;
  outputTokens: number;
  window?: number | null;
  /**
   * It was stopped at the output limit.
   */
  cut?: boolean;
}
/**
 * The reply to `outrider/modelInfo`.
 */
export interface ModelInfo {
  /**
   * The most tokens of input that the model takes.
   */
  window?: number | null;
}
export interface Saved {
  /**
   * False if the buffer holds another text or cannot be saved. True if there is no buffer.
   */
  saved: boolean;
}
export interface ErrorData {
  "outrider/model": ModelFailure;
}
/**
 * The `data` of an error from the editor's model, when another try may succeed.
 */
export interface ModelFailure {
  kind: "rateLimit" | "transient" | "overflow";
  /**
   * Seconds.
   */
  retryAfter?: number | null;
}
