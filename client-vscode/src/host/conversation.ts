/** The chat's turns, and the runs behind them. */

import * as vscode from "vscode";
import type { Position } from "vscode-languageclient";
import type { Attachment, Turn } from "../shared/messages";
import type { RunEvent } from "../shared/protocol";
import type { Attached } from "./attachments";
import { messageOf } from "./errors";
import type { Server } from "./server";
import { abandon, applyEvent } from "./turns";

export class Conversation {
  turns: Turn[] = [];
  private lastId = 0;
  /** The server's name for this conversation, and which process knows it. */
  private known: { id: string; generation: number } | undefined;
  private readonly live = new Map<Turn, vscode.CancellationTokenSource>();

  constructor(
    private readonly server: Server,
    private readonly changed: () => void,
    private readonly ended: () => void,
  ) {
    server.onEvent((event) => {
      this.hear(event);
    });
  }

  get busy(): boolean {
    return this.live.size > 0;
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
      () => {
        return { question, context, agent, conversation: this.resumable() };
      },
    );
  }

  explore(name: string, uri: string, { line, character }: Position): Promise<void> {
    return this.run("exploreSymbol", `Explore ${name}`, [], () => ({
      uri,
      position: { line, character },
    }));
  }

  async stop(turn: Turn, child?: number): Promise<void> {
    if (!this.live.has(turn)) return;
    if (turn.run) await this.server.call("cancel", { run: turn.run.run, child });
    else this.live.get(turn)?.cancel();
  }

  clear(): void {
    for (const source of this.live.values()) source.cancel();
    this.turns = [];
    this.known = undefined;
    this.changed();
  }

  private resumable(): string | undefined {
    if (!this.known || this.known.generation === this.server.generation) return this.known?.id;
    // A turn that the restart cut short has already said so.
    if (!this.turns.at(-2)?.error) {
      void vscode.window.showInformationMessage(
        "Outrider's server has restarted, so this question is answered without the earlier ones.",
      );
    }
    return undefined;
  }

  /** `argument` is called once a server is up, since it may depend on which. */
  private async run(
    command: "ask" | "exploreSymbol",
    question: string,
    attachments: Attachment[],
    argument: () => object,
  ): Promise<void> {
    const id = ++this.lastId;
    const turn: Turn = { id, question, attachments, run: null, draft: "", calls: [], error: null };
    const source = new vscode.CancellationTokenSource();
    const { token } = source;
    this.turns.push(turn);
    this.live.set(turn, source);
    this.changed();
    try {
      await Promise.race([
        this.server.ready(),
        new Promise((resolve) => token.onCancellationRequested(resolve)),
      ]);
      if (token.isCancellationRequested) throw new vscode.CancellationError();
      turn.run = await this.server.call(
        command,
        { ...argument(), wait: true, tag: String(id) },
        token,
      );
    } catch (error) {
      abandon(turn, token.isCancellationRequested ? "Stopped before it began." : messageOf(error));
    }
    this.live.delete(turn);
    source.dispose();
    this.changed();
    this.ended();
  }

  private hear(event: RunEvent): void {
    const turn = this.turns.find(({ id, run }) =>
      run ? run.run === event.run : event.kind === "run" && event.state.tag === String(id),
    );
    if (!turn) return;
    if (event.kind === "run" && !turn.run) {
      this.known = { id: event.state.conversation, generation: this.server.generation };
    }
    applyEvent(turn, event);
    this.changed();
  }
}
