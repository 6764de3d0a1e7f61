/** The chat's state, and what each message from the sidebar does to it. */

import * as vscode from "vscode";
import { awaited, counted, modelName } from "../shared/chat";
import type { Chat, ToHost } from "../shared/messages";
import type { Child, Run } from "../shared/protocol";
import { Attachments } from "./attachments";
import { Citations } from "./citations";
import { CommandOutput } from "./commandOutput";
import { Conversation } from "./conversation";
import { ProposedEdit } from "./proposedEdit";
import { applyRemedy } from "./remedies";
import { Reminder } from "./reminder";
import { reporting, reportServerFailure } from "./reporting";
import type { Server } from "./server";
import { setSetting, setting } from "./settings";
import { copy, save } from "./sharing";
import { Sidebar } from "./sidebar";
import { StatusBar } from "./statusBar";
import { Touring } from "./touring";
import { readCitations } from "./turns";

const THROTTLE_MS = 80;
const COMMANDS = {
  chooseModel: "outrider.chooseModel",
  tour: "outrider.takeTour",
  restart: "outrider.restartServer",
  openSettings: "outrider.openSettings",
  showLog: "outrider.showLog",
  openFolder: "vscode.openFolder",
};

export class ChatHost implements vscode.Disposable {
  /** Any number of calls in a short time make one update. */
  readonly changed = (): void => {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.show();
    }, THROTTLE_MS);
  };

  readonly attachments = new Attachments(this.changed);
  readonly citations: Citations;
  readonly conversation: Conversation;
  readonly sidebar: Sidebar;
  readonly touring: Touring;
  private readonly statusBar = new StatusBar();
  private readonly proposedEdit = new ProposedEdit();
  private readonly commandOutput = new CommandOutput();
  private readonly reminder: Reminder;
  /** Until the user chooses one, the conversation's own goes on. */
  private persona: string | undefined;
  private followed: { turn: number; child: number } | undefined;
  private hasCitations = false;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    context: vscode.ExtensionContext,
    turnEnded: () => void,
  ) {
    this.conversation = new Conversation(server, context.workspaceState, this.changed, turnEnded);
    this.citations = new Citations(server, this.changed);
    this.touring = new Touring(server, this.conversation, this.citations);
    const dist = vscode.Uri.joinPath(context.extensionUri, "dist");
    const receive = reporting((message: ToHost) => this.receive(message));
    this.sidebar = new Sidebar(dist, (message) => void receive(message), this.changed);
    this.reminder = new Reminder(this.sidebar);
    server.onChange(this.changed);
    // A notification cannot be taken back, so it would outlast the mending of its cause.
    server.onFailure((message) => {
      if (!this.sidebar.visible) reportServerFailure(message);
    });
  }

  /** Shows a stored conversation. One that is answering here is left to go on. */
  async open(conversation: string): Promise<void> {
    if (!this.conversation.busy || conversation !== this.conversation.current) {
      await this.conversation.open(conversation);
      this.persona = undefined;
      this.citations.clear();
    }
    await this.sidebar.focus();
  }

  /** Starts a new conversation, with the default persona. */
  async reset(): Promise<void> {
    this.conversation.clear();
    this.citations.clear();
    this.attachments.reset();
    this.persona = undefined;
    await this.sidebar.focus();
  }

  unfollow(): void {
    this.followed = undefined;
    this.changed();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.statusBar.dispose();
    this.citations.dispose();
    this.touring.dispose();
    this.proposedEdit.dispose();
    this.commandOutput.dispose();
  }

  /** The child to follow up, for as long as its turn is in the chat. */
  private following(): { run: Run; child: Child } | undefined {
    const run = this.followed && this.conversation.turn(this.followed.turn)?.run;
    const child = run?.children.find(({ id }) => id === this.followed?.child);
    return run && child ? { run, child } : undefined;
  }

  private async ask(question: string): Promise<void> {
    const following = this.following();
    this.followed = undefined;
    this.citations.clear();
    if (following) return this.conversation.followUp(following.run, following.child, question);
    const persona = this.state().persona || undefined;
    return this.conversation.ask(question, await this.attachments.take(), persona);
  }

  private accept({ agent, question }: NonNullable<Run["offer"]>): Promise<void> {
    this.persona = agent;
    this.followed = undefined;
    this.citations.clear();
    return this.conversation.ask(question, [], agent);
  }

  private state(): Chat {
    const persona = this.persona ?? this.conversation.persona;
    const child = this.following()?.child;
    const { state, personas, model, paused } = this.server;
    return {
      server: state,
      hasFolder: Boolean(vscode.workspace.workspaceFolders?.length),
      turns: this.conversation.turns,
      problem: this.conversation.problem,
      following: child ? { id: child.id, prompt: child.prompt } : null,
      attachments: this.attachments.all.map(({ shown }) => shown),
      personas,
      persona: (personas.find(({ name }) => name === persona) ?? personas[0])?.name ?? "",
      model: model && modelName(model),
      verbose: setting("verbose") === "true",
      paused,
      current: this.citations.current,
    };
  }

  private show(): void {
    this.touring.update();
    const chat = this.state();
    this.sidebar.post({ type: "chat", chat });
    this.statusBar.show(chat, this.server.index);
    this.sidebar.badge = awaited(chat.turns) && "Outrider is waiting for you";
    this.reminder.show(chat.turns);
    this.proposedEdit.closeUnless(awaited(chat.turns)?.key);
    this.commandOutput.update(chat.turns);
    const hasCitations = chat.turns.some((turn) => readCitations(turn).length);
    if (hasCitations !== this.hasCitations) {
      this.hasCitations = hasCitations;
      void vscode.commands.executeCommand("setContext", "outrider.hasCitations", hasCitations);
    }
  }

  private async receive(message: ToHost): Promise<void> {
    const turn = "turn" in message ? this.conversation.turn(message.turn) : undefined;
    switch (message.type) {
      case "ready":
        this.show();
        break;
      case "ask":
        await this.ask(message.question);
        break;
      case "answer":
        if (turn) await this.conversation.answer(turn, message.prompt, message.answer);
        break;
      case "accept":
        if (turn?.run?.offer && !this.conversation.busy) await this.accept(turn.run.offer);
        break;
      case "retry": {
        if (!turn?.run || this.conversation.busy) break;
        const child = turn.run.children.find(({ id }) => id === message.child);
        this.citations.clear();
        await this.conversation.retry(turn.run, child);
        break;
      }
      case "revert":
        if (turn?.run && (await confirmRevert(turn.run))) await this.conversation.revert(turn);
        break;
      case "remedy": {
        const state = turn?.run?.children.find(({ id }) => id === message.child) ?? turn?.run;
        if (state?.remedy) await applyRemedy(state.remedy);
        break;
      }
      case "openOutput":
        if (turn) await this.commandOutput.open(turn, message.command);
        break;
      case "openDiff":
        await this.proposedEdit.open(this.conversation.turns);
        break;
      case "follow":
        this.followed = message;
        this.show();
        await this.sidebar.focus();
        break;
      case "unfollow":
        this.unfollow();
        break;
      case "stop":
        if (turn) await this.conversation.stop(turn, message.child);
        break;
      case "pause":
        await this.server.setPaused(message.paused);
        break;
      case "verbose":
        await setSetting("verbose", message.verbose || undefined);
        break;
      case "persona":
        this.persona = message.name;
        this.changed();
        break;
      case "complete": {
        const { query } = message;
        const items = await this.server.call("complete", { query }).catch(() => []);
        this.sidebar.post({ type: "completions", query, items });
        break;
      }
      case "attach":
        this.attachments.mention(message.item);
        break;
      case "detach":
        this.attachments.detach(message.key);
        break;
      case "open":
        if (turn) await this.citations.open(turn, message);
        break;
      case "step":
        if (turn) await this.touring.goTo(turn, message.step);
        break;
      case "refreshTour":
        if (turn && !this.conversation.busy) await this.touring.refresh(turn);
        break;
      case "openFinding": {
        const finding = turn?.run?.findings?.[message.index];
        if (finding) await this.citations.openFinding(finding);
        break;
      }
      case "openEdited": {
        const path = turn?.run?.edited[message.index];
        if (path) await this.citations.openFile(path);
        break;
      }
      case "copy":
      case "save":
        if (!turn) break;
        await this.citations.follow(turn);
        await (message.type === "copy" ? copy : save)(turn, await this.touring.page(turn));
        break;
      default:
        await vscode.commands.executeCommand(COMMANDS[message.type]);
    }
  }
}

async function confirmRevert({ edited, reverted }: Run): Promise<boolean> {
  const files = counted(edited.length - reverted.length, "file");
  const detail =
    "Files that it created are deleted. A file that has changed since is left alone, " +
    "and so is whatever its commands did.";
  const question = `Revert this run's edits to ${files}?`;
  return Boolean(
    await vscode.window.showWarningMessage(question, { modal: true, detail }, "Revert"),
  );
}
