/** The chat's turns, and the runs behind them. */

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import type { Attachment, Turn } from "../shared/messages";
import type { Arguments, Child, Run, ServerEvent } from "../shared/protocol";
import type { Attached } from "./attachments";
import { messageOf } from "./errors";
import { isRefusal, type Server } from "./server";
import { abandon, applyEvent, conversationsOf, newTurn, storedTurn } from "./turns";

/** The conversations on show. Exploring a symbol starts a new one below the others. */
const SHOWN = "conversations";

export class Conversation {
  turns: Turn[] = [];
  /** Why the chat did not come back with the window. */
  problem: string | null = null;
  private lastId = 0;
  /** What the window last showed, until a server has given it back. */
  private awaited: string[];
  private restoring: Promise<void> | undefined;
  private readonly live = new Map<Turn, vscode.CancellationTokenSource>();

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
    private readonly changed: () => void,
    private readonly ended: () => void,
  ) {
    this.awaited = memory.get(SHOWN, []);
    server.onEvent((event) => {
      this.hear(event);
    });
    server.onChange(() => {
      if (server.state.state === "ready") this.restoring ??= this.restore();
    });
  }

  get busy(): boolean {
    return this.live.size > 0;
  }

  /** The conversation that the next question goes on with. */
  get current(): string | undefined {
    return this.turns.findLast(({ run }) => run)?.run?.conversation;
  }

  /** The persona that answered last. */
  get persona(): string | undefined {
    return this.turns.findLast(({ run }) => run?.agent)?.run?.agent ?? undefined;
  }

  turn(id: number): Turn | undefined {
    return this.turns.find((turn) => turn.id === id);
  }

  ask(question: string, attached: Attached[], agent: string | undefined): Promise<void> {
    const context = attached.map(({ location }) => location);
    return this.run(
      "ask",
      question,
      attached.map(({ shown }) => shown),
      async (turn) => ({ question, context, agent, conversation: await this.resumable(turn) }),
    );
  }

  explore(name: string, uri: string, { line, character }: Position): Promise<void> {
    return this.run("exploreSymbol", `Explore ${name}`, [], async (turn) => ({
      uri,
      position: { line, character },
      conversation: await this.resumable(turn),
    }));
  }

  /** With no base, the server takes the trunk that the branch left. */
  impact(base?: string): Promise<void> {
    const question = `Impact of this branch${base ? ` against ${base}` : ""}`;
    return this.run("impact", question, [], async (turn) => ({
      base,
      conversation: await this.resumable(turn),
    }));
  }

  sweep(question: string, over: string): Promise<void> {
    return this.run("sweep", `Sweep over ${over}: ${question}`, [], async (turn) => ({
      question,
      over,
      conversation: await this.resumable(turn),
    }));
  }

  /** A tour starts a conversation of its own. It takes the place of `earlier` in the chat. */
  tour(topic?: string, earlier?: Turn): Promise<void> {
    this.turns = this.turns.filter((turn) => turn !== earlier);
    return this.run("tour", `Tour of ${topic ?? "this project"}`, [], () => ({ topic }));
  }

  /** With no child, all of the run that did not complete. */
  retry({ conversation, run, title }: Run, child?: Child): Promise<void> {
    const question = child ? `Retry: ${child.prompt}` : `Resume: ${title}`;
    return this.run("retry", question, [], () => ({ conversation, run, child: child?.id }));
  }

  followUp({ conversation, run }: Run, child: Child, question: string): Promise<void> {
    const argument = { conversation, run, child: child.id, question };
    return this.run("followUp", question, [], () => argument);
  }

  async answer(turn: Turn, id: number, answer: string | null): Promise<void> {
    if (turn.run && this.live.has(turn))
      await this.server.call("answer", { run: turn.run.run, id, answer });
  }

  async stop(turn: Turn, child?: number): Promise<void> {
    if (!this.live.has(turn)) return;
    if (turn.run) await this.server.call("cancel", { run: turn.run.run, child });
    else this.live.get(turn)?.cancel();
  }

  /** Takes back the edits of a run that has ended. What could not be is told in the turn. */
  async revert(turn: Turn): Promise<void> {
    const { run } = turn;
    if (!run) return;
    const result = await this.server.call("revert", {
      conversation: run.conversation,
      run: run.run,
    });
    run.reverted = [...new Set([...run.reverted, ...result.reverted])];
    run.revertible = run.reverted.length < run.edited.length;
    turn.unreverted = result.refused;
    this.changed();
  }

  /** Shows a stored conversation in place of the chat. If that fails, the chat stays. */
  async open(conversation: string): Promise<void> {
    const runs = await this.server.call("conversation", { conversation });
    this.clear();
    this.show(runs.map((run) => storedTurn(++this.lastId, run)));
  }

  async delete(conversation: string): Promise<void> {
    await this.server.call("delete", { conversation });
    const left = this.turns.filter(({ run }) => run?.conversation !== conversation);
    if (left.length < this.turns.length)
      this.show(left.filter((turn) => turn.run ?? this.live.has(turn)));
  }

  clear(): void {
    for (const source of this.live.values()) source.cancel();
    this.awaited = [];
    this.problem = null;
    this.show([]);
  }

  private show(turns: Turn[]): void {
    this.turns = turns;
    void this.memory.update(SHOWN, conversationsOf(turns));
    this.changed();
  }

  private async restore(): Promise<void> {
    if (!this.awaited.length) return;
    try {
      // One that was deleted meanwhile is no fault.
      const stored = await this.server.call("conversations", {});
      const runs = await Promise.all(
        stored
          .filter(({ conversation }) => this.awaited.includes(conversation))
          .map(({ conversation }) => this.server.call("conversation", { conversation })),
      );
      if (!this.awaited.length) return;
      const inOrder = runs.flat().sort((a, b) => (a.started ?? 0) - (b.started ?? 0));
      this.show([...inOrder.map((run) => storedTurn(++this.lastId, run)), ...this.turns]);
    } catch (error) {
      if (!isRefusal(error)) {
        this.restoring = undefined; // The server went away. The next one is asked again.
      } else if (this.awaited.length) {
        this.problem = `Your last chat could not be opened. ${messageOf(error)}`;
        this.changed();
      }
    }
  }

  /** A conversation that was deleted, or a store that cannot be read, must not block questions. */
  private async resumable(turn: Turn): Promise<string | undefined> {
    const conversation = this.current;
    try {
      if (conversation) await this.server.call("conversation", { conversation });
      return conversation;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      turn.note = "The earlier questions could not be read back, so this one starts afresh.";
      return undefined;
    }
  }

  /** `argument` is called once a server is up and the earlier turns are back. */
  private async run<
    Name extends "ask" | "exploreSymbol" | "impact" | "sweep" | "tour" | "retry" | "followUp",
  >(
    command: Name,
    question: string,
    attachments: Attachment[],
    argument: (turn: Turn) => Arguments[Name] | Promise<Arguments[Name]>,
  ): Promise<void> {
    const turn = newTurn(++this.lastId, question, attachments);
    const source = new vscode.CancellationTokenSource();
    const { token } = source;
    this.turns.push(turn);
    this.live.set(turn, source);
    this.problem = null;
    this.changed();
    try {
      const given = await Promise.race([
        this.server
          .ready()
          .then(() => this.restoring)
          .then(() => argument(turn)),
        new Promise<undefined>((resolve) => token.onCancellationRequested(resolve)),
      ]);
      if (!given || token.isCancellationRequested) throw new vscode.CancellationError();
      const tag = String(turn.id);
      turn.run = await this.server.call(command, { ...given, wait: true, tag }, token);
    } catch (error) {
      abandon(turn, token.isCancellationRequested ? "Stopped before it began." : messageOf(error));
    }
    this.live.delete(turn);
    source.dispose();
    this.changed();
    this.ended();
  }

  private hear(event: ServerEvent): void {
    const turn = this.turns.find(({ id, run }) =>
      run ? run.run === event.run : event.kind === "run" && event.state.tag === String(id),
    );
    if (!turn) return;
    const begins = !turn.run;
    applyEvent(turn, event);
    if (begins) this.show(this.turns);
    else this.changed();
  }
}
