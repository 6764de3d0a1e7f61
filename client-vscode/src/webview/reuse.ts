/**
 * `next`, with every part that equals the same part of `old` replaced by that part.
 * The host sends the whole chat each time; this lets `memo` skip what did not change.
 */
export function reuse<T>(old: unknown, next: T): T {
  if (!isObject(old) || !isObject(next) || Array.isArray(old) !== Array.isArray(next)) return next;
  const entries = Object.entries(next).map(([key, part]) => [key, reuse(old[key], part)] as const);
  if (
    entries.length === Object.keys(old).length &&
    entries.every(([key, part]) => part === old[key])
  ) {
    return old as T;
  }
  return (Array.isArray(next) ? entries.map(([, part]) => part) : Object.fromEntries(entries)) as T;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
