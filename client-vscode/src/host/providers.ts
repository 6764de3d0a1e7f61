/** The providers on offer, and which stored key may go where. */

export type Variables = Record<string, string>;

export interface Provider {
  id: string;
  label: string;
  example: string;
  /** The server sends this variable to the provider's own address only. */
  variable?: string;
}

export const PROVIDERS: Provider[] = [
  {
    id: "anthropic",
    label: "Anthropic",
    example: "claude-sonnet-5-5",
    variable: "ANTHROPIC_API_KEY",
  },
  { id: "openai", label: "OpenAI", example: "gpt-5", variable: "OPENAI_API_KEY" },
  { id: "google", label: "Google", example: "gemini-2.5-pro", variable: "GOOGLE_API_KEY" },
  {
    id: "openrouter",
    label: "OpenRouter",
    example: "openai/gpt-5",
    variable: "OPENROUTER_API_KEY",
  },
  { id: "ollama", label: "Ollama", example: "qwen3" },
];

export function providerOf(model: string): string {
  return model.split(":", 1)[0] ?? "";
}

/** The name in SecretStorage of the key for an endpoint or, with no `baseUrl`, for a provider. */
export function keyName(provider: string, baseUrl: string): string {
  return baseUrl ? `endpoint ${baseUrl.replace(/\/+$/, "")}` : `provider ${provider}`;
}

export async function keyVariables(
  models: string[],
  baseUrl: string,
  secrets: { get(name: string): PromiseLike<string | undefined> },
): Promise<Variables> {
  // An `api_key` in the config file or the environment was meant for the server named there.
  // A blank one outranks it, where an empty one would count as unset.
  const blank = " ";
  if (baseUrl) return { OUTRIDER_API_KEY: (await secrets.get(keyName("", baseUrl))) ?? blank };
  const variables: Variables = models[0] ? { OUTRIDER_API_KEY: blank } : {};
  const used = models.map((model) => providerOf(model).replace(/^openai-chat$/, "openai"));
  for (const { id, variable } of PROVIDERS) {
    const key = variable && used.includes(id) && (await secrets.get(keyName(id, "")));
    if (variable && key) variables[variable] = key;
  }
  return variables;
}
