/** Offers `outrider mcp` to VS Code's own agents, such as Copilot's agent mode. */

import * as vscode from "vscode";
import { version } from "../../package.json";
import type { Server } from "./server";

/** The part of VS Code 1.101's API that is used here. The extension also runs in 1.100. */
interface Definition {
  readonly label: string;
  command: string;
  args: string[];
  cwd?: vscode.Uri;
  env: Record<string, string | number | null>;
}

interface McpApi {
  McpStdioServerDefinition: new (
    label: string,
    command: string,
    args: string[],
    env: Definition["env"],
    version: string,
  ) => Definition;
  lm: {
    registerMcpServerDefinitionProvider(
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): Definition[];
        resolveMcpServerDefinition(definition: Definition): Promise<Definition>;
      },
    ): vscode.Disposable;
  };
}

/** One server for each folder. VS Code starts it when an agent first needs its tools. */
export function offerMcpServers(server: Server): { dispose(): unknown }[] {
  if (!("registerMcpServerDefinitionProvider" in vscode.lm)) return [];
  const api = vscode as unknown as McpApi;
  const changes = new vscode.EventEmitter<void>();
  const changed = () => {
    changes.fire();
  };
  return [
    changes,
    vscode.workspace.onDidChangeWorkspaceFolders(changed),
    api.lm.registerMcpServerDefinitionProvider("outrider", {
      onDidChangeMcpServerDefinitions: changes.event,
      // VS Code stores these, so the program and its environment, with any key, are added later.
      provideMcpServerDefinitions: () =>
        (vscode.workspace.workspaceFolders ?? [])
          .filter(({ uri }) => uri.scheme === "file")
          .map(({ name, uri }, _, all) => {
            const label = all.length > 1 ? `Outrider (${name})` : "Outrider";
            return new api.McpStdioServerDefinition(label, "outrider", argsFor(uri), {}, version);
          }),
      resolveMcpServerDefinition: (definition) => resolve(server, definition),
    }),
  ];
}

function argsFor(folder: vscode.Uri): string[] {
  return ["mcp", "--root", folder.fsPath];
}

/** Runs it as the language server is run, once that has been found or installed. */
async function resolve(server: Server, { label, args }: Definition): Promise<Definition> {
  const { program } = await server.ready();
  // VS Code adds its own environment, less the variables that are null here.
  const names = Object.keys({ ...process.env, ...program.env });
  const env = Object.fromEntries(names.map((name) => [name, program.env[name] ?? null]));
  const { McpStdioServerDefinition } = vscode as unknown as McpApi;
  const all = [...program.args, ...args];
  const resolved = new McpStdioServerDefinition(label, program.command, all, env, version);
  resolved.cwd = vscode.Uri.file(program.cwd);
  return resolved;
}
