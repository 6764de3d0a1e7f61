const UNITS = [
  ["year", 365 * 86_400],
  ["month", 30 * 86_400],
  ["day", 86_400],
  ["hour", 3_600],
  ["minute", 60],
] as const;

/** Like `3 hours ago`. A date would be in the host's time zone, which may not be the user's. */
export function ago(seconds: number): string {
  const found = UNITS.find(([, length]) => seconds >= length);
  if (!found) return "just now";
  const [unit, length] = found;
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / length), unit);
}
