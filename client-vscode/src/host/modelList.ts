/** Asks a provider, or an OpenAI-compatible server, which models it has. */

export interface Source {
  api: "openai" | "anthropic" | "google";
  url: string;
}

export interface ListedModel {
  /** What follows the provider in a model's name. */
  id: string;
  /** The provider's name for people, if it gives one. */
  name?: string;
}

/** The fields that are read from an entry, in any of the APIs. */
interface Entry {
  id?: string;
  name?: string;
  display_name?: string;
  displayName?: string;
  created?: number;
  lifecycle?: string;
  supportedGenerationMethods?: string[];
}

const TIMEOUT_MS = 15_000;
/** OpenAI's list has every kind of model, and only the name tells which cannot hold a chat. */
const OTHER_KINDS = /\b(embed(ding)?|moderation|tts|whisper|transcribe|realtime|image|dall-e)\b/;

/** An OpenAI-compatible server's list. The address may hold a query. */
export function sourceAt(baseUrl: string): Source {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/*$/, "/models");
  return { api: "openai", url: url.href };
}

/** Those that can hold a chat, newest first where that is known. Rejects with a short reason. */
export async function listModels(source: Source, key: string): Promise<ListedModel[]> {
  const body = (await get(source, key)) as { data?: unknown; models?: unknown } | null;
  // Ollama's list is null when nothing has been pulled.
  const entries = source.api === "google" ? body?.models : body?.data === null ? [] : body?.data;
  if (!Array.isArray(entries)) throw new Error("the reply is not a list of models");
  return (entries as Entry[])
    .filter(({ lifecycle }) => lifecycle !== "retired")
    .filter((entry) => entry.supportedGenerationMethods?.includes("generateContent") ?? true)
    .sort((a, b) => (b.created ?? 0) - (a.created ?? 0))
    .map(({ id, name, display_name, displayName }) => ({
      id: id ?? name?.replace(/^models\//, "") ?? "",
      name: display_name ?? displayName ?? name,
    }))
    .filter(({ id }) => id && !OTHER_KINDS.test(id));
}

async function get({ api, url }: Source, key: string): Promise<unknown> {
  // `fetch` takes no login in an address, and would quote it in its error.
  const address = new URL(url);
  const login = decodeURIComponent(`${address.username}:${address.password}`);
  address.username = address.password = "";
  const authorization = key
    ? `Bearer ${key}`
    : login !== ":" && `Basic ${Buffer.from(login).toString("base64")}`;
  const headers: Record<Source["api"], Record<string, string>> = {
    openai: authorization ? { authorization } : {},
    anthropic: { "x-api-key": key, "anthropic-version": "2023-06-01" },
    google: { "x-goog-api-key": key },
  };
  const response = await fetch(address, {
    headers: headers[api],
    redirect: "manual", // Following one could take the key to another host.
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((cause: unknown) => {
    throw new Error(`${address.host} cannot be reached`, { cause });
  });
  if (response.status === 401) throw new Error(key ? "the key was refused" : "it needs a key");
  if (!response.ok) throw new Error(`${address.host} answered HTTP ${response.status}`);
  return response.json().catch(() => null);
}
