/** Taking a tour: moving the editor through its steps, and keeping them true as files change. */

import * as vscode from "vscode";
import type { Turn } from "../shared/messages";
import type { Citations } from "./citations";
import type { Conversation } from "./conversation";
import { reporting } from "./reporting";
import type { Server } from "./server";

const QUIET_MS = 600;

export class Touring implements vscode.Disposable {
  /** Set until the steps of a new tour arrive. It opens at the step of this title, or the first. */
  private starting: { turn: Turn; title: string | undefined } | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly listener = vscode.workspace.onDidChangeTextDocument(({ document }) => {
    if (document.uri.scheme !== "file") return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.follow().catch(() => undefined), QUIET_MS);
  });

  constructor(
    private readonly server: Server,
    private readonly conversation: Conversation,
    private readonly citations: Citations,
  ) {}

  /** With `earlier`, the new tour takes its place in the chat, and opens at the same step. */
  take(topic?: string, earlier?: Turn): Promise<void> {
    this.citations.clear();
    const ended = this.conversation.tour(topic, earlier);
    const turn = this.conversation.turns.at(-1);
    this.starting = turn && { turn, title: earlier?.run?.steps[earlier.step]?.title };
    return ended;
  }

  refresh(turn: Turn): Promise<void> {
    return this.take(turn.run?.topic ?? undefined, turn);
  }

  async goTo(turn: Turn, step: number): Promise<void> {
    await this.citations.openStep(turn, step);
    await this.follow();
  }

  /** Opens a new tour as soon as it has steps. */
  update(): void {
    const steps = this.starting?.turn.run?.steps;
    if (!this.starting || !steps?.length) return;
    const { turn, title } = this.starting;
    this.starting = undefined;
    const same = steps.findIndex((step) => step.title === title);
    void reporting(() => this.citations.openStep(turn, Math.max(same, 0)))();
  }

  /** The tour as a page for a team's docs. Undefined for any other turn. */
  async page({ run }: Turn): Promise<string | undefined> {
    if (!run?.steps.length) return undefined;
    return this.server.call("exportTour", { conversation: run.conversation, run: run.run });
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listener.dispose();
  }

  /** Finds which steps of the latest tour have moved or gone stale. */
  private async follow(): Promise<void> {
    const turn = this.conversation.turns.findLast(({ run }) => run?.steps.length);
    const cited = turn?.run?.steps.flatMap(({ citations }) => citations);
    if (turn) await this.citations.follow(turn, cited);
  }
}
