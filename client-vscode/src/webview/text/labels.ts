/** How citations are named. */

import type { Citation } from "../../shared/protocol";

type Place = Pick<Citation, "path" | "line" | "endLine">;

export const NOT_READ = " (not read)";

export function label({ path, line, endLine }: Place): string {
  return `${path}:${line}${endLine === line ? "" : `-${endLine}`}`;
}

/** The path with only as many folders as tell it from the others cited. */
export function shortPath(path: string, others: Place[]): string {
  const parts = path.split("/");
  const rivals = others.filter((other) => other.path !== path).map((other) => `/${other.path}`);
  const tails = parts.map((_, at) => parts.slice(-at - 1).join("/"));
  return tails.find((tail) => !rivals.some((rival) => rival.endsWith(`/${tail}`))) ?? path;
}

/** A line of a code block, cut into plain text and the citations in it. */
export function splitAtLabels<T extends Place>(line: string, places: T[]): (string | T)[] {
  const present = places.filter((place) => line.includes(label(place)));
  if (!present.length) return [line];
  const escaped = present.map((place) => label(place).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return line
    .split(new RegExp(`(?<![\\w./-])(${escaped.join("|")})(?!-?\\d)(?: \\(not read\\))?`))
    .map((piece, at) =>
      at % 2 ? (present.find((place) => label(place) === piece) ?? piece) : piece,
    );
}
