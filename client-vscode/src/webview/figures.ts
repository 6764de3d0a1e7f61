/** Tokens, money and time, short enough for a narrow sidebar. */

import { counted } from "../shared/chat";
import type { Usage } from "../shared/protocol";

/** Empty when no model was asked. */
export function spend(usage: Usage): string {
  if (!usage.requests) return "";
  const { inputTokens, outputTokens, editorRequests, cost } = usage;
  // The editor's models have no price, and are paid for from a quota of requests.
  const quota = editorRequests ? [counted(editorRequests, "editor request")] : [];
  const price = editorRequests && !cost ? [] : [dollars(cost)];
  return [...quota, `${count(inputTokens + outputTokens)} tokens`, ...price].join(" · ");
}

export function count(value: number): string {
  return value.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });
}

export function duration(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  if (whole < 60) return `${whole}s`;
  return `${Math.floor(whole / 60)}m ${whole % 60}s`;
}

function dollars(cost: number | null): string {
  if (cost === null) return "cost unknown";
  if (cost > 0 && cost < 0.001) return "<$0.001";
  return `$${cost.toFixed(cost < 1 ? 3 : 2)}`;
}
