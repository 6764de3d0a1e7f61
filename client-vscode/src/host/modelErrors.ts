/** What kind of failure one of the editor's models has had, so that the server can try again. */

import type { ModelFailure } from "../shared/protocol";

/**
 * The API has a code only for `Blocked`, which Copilot gives to an extension that asks too fast.
 * Copilot names its other limits in the error's `name`. Other providers have only their words.
 */
const KINDS: [ModelFailure["kind"] | undefined, RegExp][] = [
  [undefined, /^NoPermissions|^NotFound|^Blocked.*quota|QuotaExceeded|insufficient_quota/i],
  ["rateLimit", /^Blocked|rate.?limit|too many requests|\b429\b/i],
  ["overflow", /token limit|context (length|window)|too long/i],
  [
    "transient",
    /overloaded|server error|network|timed? ?out|fetch failed|terminated|socket hang up|ECONNRESET|net::ERR_|\b(50[0234]|529)\b/i,
  ],
];

/** Undefined if trying again would not help. */
export function failureOf(error: unknown): ModelFailure | undefined {
  if (!(error instanceof Error)) return undefined;
  const said = `${"code" in error ? String(error.code) : ""} ${error.name} ${error.message}`;
  const [kind] = KINDS.find(([, words]) => words.test(said)) ?? [];
  return kind && { kind };
}
