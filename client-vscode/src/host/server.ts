/** The server's life: starting it, restarting it, and what is known about it meanwhile. */

import * as vscode from "vscode";
import {
  ErrorCodes,
  ExecuteCommandRequest,
  ResponseError,
  State,
} from "vscode-languageclient/node";
import type { Chat } from "../shared/messages";
import type { Arguments, IndexState, Persona, Results, ServerEvent } from "../shared/protocol";
import { Client } from "./client";
import { messageOf } from "./errors";
import { fingerprint, serverVariables } from "./settings";
import { locate } from "./setup/locate";

/** After this many crashes within this time, the server is left down. */
const CRASHES = { count: 3, milliseconds: 60_000 };
const START_MS = 60_000;

export class Server {
  state: Chat["server"] = { state: "starting", message: "Starting…" };
  index: IndexState | null = null;
  model: string | null = null;
  personas: Persona[] = [];
  paused = false;

  private readonly changes = new vscode.EventEmitter<void>();
  private readonly events = new vscode.EventEmitter<ServerEvent>();
  private readonly failures = new vscode.EventEmitter<string>();
  readonly onChange = this.changes.event;
  readonly onEvent = this.events.event;
  readonly onFailure = this.failures.event;

  private client: Client | undefined;
  private starting = Promise.resolve();
  private abort = new AbortController();
  private startedWith = "";
  private crashes: number[] = [];
  private readonly crashed = new WeakSet<Client>();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Starts or restarts. Never rejects: a failure is its `state`. */
  start(message = "Starting…"): Promise<void> {
    const stopped = this.stop();
    const { signal } = (this.abort = new AbortController());
    this.show("starting", message);
    return (this.starting = stopped
      .then(() => this.launch(signal))
      .catch((error: unknown) => {
        if (!signal.aborted) this.fail(messageOf(error));
      }));
  }

  async stop(): Promise<void> {
    this.abort.abort();
    await this.starting;
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose().catch((error: unknown) => {
        this.log.warn(messageOf(error));
      });
    }
  }

  async isOutdated(): Promise<boolean> {
    return this.startedWith !== (await fingerprint(this.context.secrets));
  }

  /** Waits out any start. Rejects, with the reason, if there is no server after it. */
  async ready(): Promise<Client> {
    // Stopped while it starts, the server stays "starting", and a wait for it would spin.
    while (this.state.state === "starting" && !this.abort.signal.aborted) await this.starting;
    if (this.state.state === "ready" && this.client) return this.client;
    throw new Error(this.state.message);
  }

  async call<Name extends keyof Results>(
    name: Name,
    argument: Arguments[Name],
    token?: vscode.CancellationToken,
  ): Promise<Results[Name]> {
    const client = await this.ready();
    try {
      return await execute(client, name, argument, token);
    } catch (error) {
      if (!(error instanceof ResponseError && error.code === ErrorCodes.PendingResponseRejected))
        throw error;
      // The client rejects its requests just before it reports that it has stopped.
      await new Promise(setImmediate);
      const what = this.crashed.has(client) ? "crashed" : "was restarted";
      throw new Error(`The server ${what} before this finished.`, { cause: error });
    }
  }

  async setPaused(paused: boolean): Promise<void> {
    await this.call(paused ? "pause" : "resume", {});
    this.paused = paused;
    this.changes.fire();
  }

  /** The config file and the personas can change while the server runs. */
  async refresh(client = this.client): Promise<void> {
    if (!client?.isRunning()) return;
    // A bad config file or persona must not keep the sidebar from opening. Each run reports it.
    const warn = (error: unknown) => {
      this.log.warn(messageOf(error));
    };
    await Promise.all([
      execute(client, "status", {}).then(({ model, index, paused }) => {
        [this.model, this.index, this.paused] = [model, index, paused];
      }, warn),
      execute(client, "personas", {}).then((personas) => (this.personas = personas), warn),
    ]);
    this.changes.fire();
  }

  private async launch(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.startedWith = await fingerprint(this.context.secrets);
    const variables = await serverVariables(this.context.secrets);
    const program = await locate(this.context, this.log, signal, (step) => {
      this.show("starting", step);
    });
    signal.throwIfAborted();
    this.log.info(`Starting ${program.command}`);
    const client = new Client({ ...program, env: { ...program.env, ...variables } }, this.log);
    client.onNotification("outrider/event", (event: ServerEvent) => {
      this.events.fire(event);
    });
    client.onNotification("outrider/index", (index: IndexState) => {
      this.index = index;
      this.changes.fire();
    });
    this.client = client;
    // The client can neither stop nor give up on a process that never answers.
    const deadline = setTimeout(() => client.serverProcess?.kill("SIGKILL"), START_MS);
    try {
      await client.start();
    } catch (error) {
      throw new Error("The server could not start. The log says why.", { cause: error });
    } finally {
      clearTimeout(deadline);
    }
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && !signal.aborted) this.recover(client);
    });
    await this.refresh(client);
    signal.throwIfAborted();
    this.show("ready", "");
  }

  private recover(client: Client): void {
    this.crashed.add(client);
    const now = Date.now();
    this.crashes = [...this.crashes.filter((at) => now - at < CRASHES.milliseconds), now];
    if (this.crashes.length < CRASHES.count) {
      void this.start("The server crashed. Restarting…");
    } else {
      this.abort.abort();
      this.crashes = [];
      this.fail("The server keeps crashing. The log may say why.");
    }
  }

  private fail(message: string): void {
    this.log.error(message);
    this.show("failed", message);
    this.failures.fire(message);
  }

  private show(state: Chat["server"]["state"], message: string): void {
    this.state = { state, message };
    this.changes.fire();
  }
}

/** Whether the server is well, and has said why it will not do something. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ResponseError && error.code === ErrorCodes.InvalidParams;
}

async function execute<Name extends keyof Results>(
  client: Client,
  name: Name,
  argument: Arguments[Name],
  token?: vscode.CancellationToken,
): Promise<Results[Name]> {
  const params = { command: `outrider.${name}`, arguments: [argument] };
  return (await client.sendRequest(ExecuteCommandRequest.type, params, token)) as Results[Name];
}
