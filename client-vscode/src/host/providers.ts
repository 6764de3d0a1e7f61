/** The providers on offer, and which stored key may go where. */

import type { Source } from "./modelList";

export type Variables = Record<string, string>;

export interface Provider {
  id: string;
  label: string;
  /** Where it lists its models. */
  models: Source;
  /** The server sends this variable to the provider's own address only. */
  variable?: string;
  /** Where this is set, the key in `variable` is meant for another address. */
  urlVariable?: string;
}

export const PROVIDERS: Provider[] = [
  {
    id: "anthropic",
    label: "Anthropic",
    models: { api: "anthropic", url: "https://api.anthropic.com/v1/models?limit=1000" },
    variable: "ANTHROPIC_API_KEY",
    urlVariable: "ANTHROPIC_BASE_URL",
  },
  {
    id: "openai",
    label: "OpenAI",
    models: { api: "openai", url: "https://api.openai.com/v1/models" },
    variable: "OPENAI_API_KEY",
    urlVariable: "OPENAI_BASE_URL",
  },
  {
    id: "google",
    label: "Google",
    models: {
      api: "google",
      url: "https://generativelanguage.googleapis.com/v1beta/models?pageSize=1000",
    },
    variable: "GOOGLE_API_KEY",
    urlVariable: "GOOGLE_GEMINI_BASE_URL",
  },
  {
    id: "openrouter",
    label: "OpenRouter",
    models: {
      api: "openai",
      url: "https://openrouter.ai/api/v1/models?supported_parameters=tools",
    },
    variable: "OPENROUTER_API_KEY",
  },
  {
    id: "ollama",
    label: "Ollama",
    models: { api: "openai", url: "http://127.0.0.1:11434/v1/models" },
  },
];

/** The provider whose key a model takes. OpenAI has two APIs, and one key. */
export function keyOwner(model: string): Provider | undefined {
  const id = providerOf(model).replace(/^openai-chat$/, "openai");
  return PROVIDERS.find((provider) => provider.id === id);
}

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
  for (const { id, variable } of models.flatMap((model) => keyOwner(model) ?? [])) {
    const key = await secrets.get(keyName(id, ""));
    if (variable && key) variables[variable] = key;
  }
  return variables;
}
