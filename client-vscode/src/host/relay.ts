/** Answers the server's model requests with one of the editor's own models. */

import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import type {
  ModelFailure,
  ModelInfo,
  ModelPart,
  ModelReply,
  ModelRequest,
} from "../shared/protocol";
import { messageOf } from "./errors";
import { failureOf } from "./modelErrors";
import { outputLimit } from "./outputLimit";

type Send = (part: ModelPart) => Promise<void>;

export async function relay(
  request: ModelRequest,
  token: vscode.CancellationToken,
  send: Send,
): Promise<ModelReply> {
  const wanted = new vscode.CancellationTokenSource();
  // A provider may never hear of a cancellation, so the reply does not wait for it.
  const cancelled = new Promise<never>((_, reject) => {
    token.onCancellationRequested(() => {
      reject(new vscode.CancellationError());
    });
  });
  try {
    return await Promise.race([respond(request, wanted.token, send), cancelled]);
  } catch (error) {
    throw token.isCancellationRequested
      ? new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled.")
      : explained(error);
  } finally {
    wanted.cancel(); // A model that was cut off or given up on may still be writing.
  }
}

export async function modelInfo(name: string): Promise<ModelInfo> {
  try {
    return { window: (await modelNamed(name)).maxInputTokens || null };
  } catch (error) {
    throw explained(error);
  }
}

export function editorName(model: vscode.LanguageModelChat): string {
  return `${model.vendor}/${model.id}`;
}

async function respond(
  request: ModelRequest,
  token: vscode.CancellationToken,
  send: Send,
): Promise<ModelReply> {
  const model = await modelNamed(request.model);

  // The API has no system role.
  const messages = [
    ...(request.instructions ? [vscode.LanguageModelChatMessage.User(request.instructions)] : []),
    ...request.messages.map(({ role, parts }) => {
      const { User, Assistant } = vscode.LanguageModelChatMessageRole;
      return new vscode.LanguageModelChatMessage(
        role === "user" ? User : Assistant,
        parts.map(toEditor),
      );
    }),
  ];
  const tools = request.tools.map(({ name, description, schema }) => ({
    name,
    description,
    inputSchema: schema,
  }));
  const justification = "Outrider reads your code with this model to answer your questions.";
  const response = await model.sendRequest(messages, { tools, justification }, token);

  // `modelOptions` could ask for a limit, but no response says whether it was met. So the limit is
  // kept here, where a cut is known and can be reported.
  const isFull = outputLimit(request.maxOutputTokens ?? Infinity, (text) => count(model, text));
  let output = "";
  let cut = false;
  for await (const piece of response.stream) {
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    const part = fromEditor(piece);
    if (!part) continue;
    cut = await isFull(output);
    output += textOf(part);
    if (cut) break;
    await send(part);
  }
  const said = request.messages.flatMap(({ parts }) => parts.map(textOf));
  const input = [request.instructions, JSON.stringify(request.tools), ...said].join("\n");
  const [inputTokens, outputTokens] = await Promise.all([
    count(model, input),
    count(model, output),
  ]);
  return { inputTokens, outputTokens, window: model.maxInputTokens || null, ...(cut && { cut }) };
}

/** `name` is `VENDOR/ID`, or empty for the editor's first model. */
async function modelNamed(name: string): Promise<vscode.LanguageModelChat> {
  const [vendor] = name.split("/", 1);
  const models = await vscode.lm.selectChatModels(vendor ? { vendor } : {});
  const model = models.find((model) => !name || editorName(model) === name);
  if (model) return model;
  throw vscode.LanguageModelError.NotFound(`it offers no model${name && ` named ${name}`}`);
}

function toEditor(part: ModelPart) {
  switch (part.kind) {
    case "text":
      return new vscode.LanguageModelTextPart(part.text);
    case "call":
      return new vscode.LanguageModelToolCallPart(part.id, part.name, part.input);
    case "result":
      return new vscode.LanguageModelToolResultPart(part.id, [
        new vscode.LanguageModelTextPart(part.text),
      ]);
  }
}

function fromEditor(piece: unknown): ModelPart | undefined {
  if (piece instanceof vscode.LanguageModelTextPart) return { kind: "text", text: piece.value };
  if (piece instanceof vscode.LanguageModelToolCallPart) {
    return { kind: "call", id: piece.callId, name: piece.name, input: { ...piece.input } };
  }
  return undefined;
}

function textOf(part: ModelPart): string {
  return part.kind === "call" ? part.name + JSON.stringify(part.input) : part.text;
}

/** Responses carry no usage. The budget must hold even for a model that cannot count. */
async function count(model: vscode.LanguageModelChat, text: string): Promise<number> {
  const counted = await model.countTokens(text).then(Math.ceil, () => 0);
  return counted > 0 ? counted : Math.ceil(text.length / 4);
}

function explained(error: unknown): ResponseError<ModelFailure | undefined> {
  const message =
    error instanceof vscode.LanguageModelError && error.code === "NoPermissions"
      ? "Outrider may not use the editor's model. Allow it under Accounts, Manage Language Model Access."
      : `The editor could not answer: ${messageOf(error).slice(0, 250).replace(/\.$/, "")}.`;
  return new ResponseError(LSPErrorCodes.RequestFailed, message, failureOf(error));
}
