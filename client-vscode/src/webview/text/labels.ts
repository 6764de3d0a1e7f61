/** How citations are named. */

import { labelOf, type Lines } from "../../shared/chat";

export const NOT_READ = " (not read)";

/** The path with only as many folders as tell it from the others cited. */
export function shortPath(path: string, others: Lines[]): string {
  const parts = path.split("/");
  const rivals = others.filter((other) => other.path !== path).map((other) => `/${other.path}`);
  const tails = parts.map((_, at) => parts.slice(-at - 1).join("/"));
  return tails.find((tail) => !rivals.some((rival) => rival.endsWith(`/${tail}`))) ?? path;
}

/** A line of a code block, cut into plain text and the citations in it. */
export function splitAtLabels<T extends Lines>(line: string, places: T[]): (string | T)[] {
  const present = places.filter((place) => line.includes(labelOf(place)));
  if (!present.length) return [line];
  const escaped = present.map((place) => labelOf(place).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return line
    .split(new RegExp(`(?<![\\w./-])(${escaped.join("|")})(?!-?\\d)(?: \\(not read\\))?`))
    .map((piece, at) =>
      at % 2 ? (present.find((place) => labelOf(place) === piece) ?? piece) : piece,
    );
}
