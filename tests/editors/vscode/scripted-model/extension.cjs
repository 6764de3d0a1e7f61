/** Offers `tests/model_server`, at the setting `scriptedModel.url`, as a model of `vscode.lm`. */
/* global fetch */

const { setTimeout } = require("node:timers/promises");
const vscode = require("vscode");

const MODEL = {
  id: "parrot",
  name: "Parrot",
  family: "parrot",
  version: "1",
  maxInputTokens: 64_000,
  maxOutputTokens: 4_000,
  capabilities: { toolCalling: true },
};

exports.activate = (context) => {
  const url = vscode.workspace.getConfiguration("scriptedModel").get("url");
  context.subscriptions.push(
    vscode.commands.registerCommand("scripted.findCallers", findCallers),
    vscode.lm.registerLanguageModelChatProvider("scripted", {
      provideLanguageModelChatInformation: () => (url ? [MODEL] : []),
      provideLanguageModelChatResponse: (_, messages, options, progress) =>
        respond(url, messages, options.tools ?? [], progress),
      provideTokenCount: async (_, text) => Math.ceil(JSON.stringify(text).length / 4),
    }),
  );
};

/** Does as an agent does: starts the MCP servers on offer, and calls a tool of one. */
async function findCallers() {
  const tool = () => vscode.lm.tools.find(({ name }) => /outrider_callers$/.test(name));
  while (!tool()) {
    await vscode.commands.executeCommand("workbench.mcp.startServer", "*");
    await setTimeout(500); // no event tells of new tools
  }
  const { content } = await vscode.lm.invokeTool(tool().name, { input: { symbol: "Cart.total" } });
  vscode.window.showInformationMessage(content[0].value);
}

async function respond(url, messages, tools, progress) {
  const response = await fetch(`${url}/chat/completions`, {
    method: "POST",
    body: JSON.stringify({
      model: MODEL.id,
      messages: messages.flatMap(toOpenAI),
      tools: tools.map((tool) => ({ type: "function", function: tool })),
    }),
  });
  const body = await response.text();
  if (!response.ok) {
    // Copilot tells a rate limit from other failures by this name.
    const name = response.status === 429 ? "ChatRateLimited" : "Error";
    throw Object.assign(new Error(JSON.parse(body).error.message), { name });
  }

  const calls = [];
  for (const [, event] of body.matchAll(/^data: (\{.*)$/gm)) {
    const delta = JSON.parse(event).choices[0]?.delta ?? {};
    if (delta.content) progress.report(new vscode.LanguageModelTextPart(delta.content));
    for (const { index, id, function: piece } of delta.tool_calls ?? []) {
      calls[index] ??= { id, name: piece.name, input: "" };
      calls[index].input += piece.arguments ?? "";
    }
  }
  for (const { id, name, input } of calls) {
    progress.report(new vscode.LanguageModelToolCallPart(id, name, JSON.parse(input)));
  }
}

function toOpenAI({ role, content }) {
  const text = (parts) =>
    parts
      .filter((part) => part instanceof vscode.LanguageModelTextPart)
      .map((part) => part.value)
      .join("");
  if (role === vscode.LanguageModelChatMessageRole.Assistant) {
    return [{ role: "assistant", content: text(content) }];
  }
  const results = content
    .filter((part) => part instanceof vscode.LanguageModelToolResultPart)
    .map((part) => ({ role: "tool", content: text(part.content) }));
  return text(content) ? [...results, { role: "user", content: text(content) }] : results;
}
