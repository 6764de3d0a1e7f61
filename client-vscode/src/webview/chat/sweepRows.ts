/** Which rows a sweep's table shows, and in what order. */

import type { Item } from "../../shared/protocol";

export const NOT_EXAMINED = "not examined";
type Judged = Pick<Item, "answer" | "name" | "path" | "verdict">;

export function outcomeOf({ answer }: Pick<Item, "answer">): string {
  return answer ?? NOT_EXAMINED;
}

/** The outcomes that occur, with their counts. The rarer of yes and no comes first. */
export function outcomes(items: Judged[]): [string, number][] {
  const count = (name: string) => items.filter((item) => outcomeOf(item) === name).length;
  const [rarer, usual] = count("yes") < count("no") ? ["yes", "no"] : ["no", "yes"];
  return [rarer, "unclear", NOT_EXAMINED, usual]
    .map((name): [string, number] => [name, count(name)])
    .filter(([, found]) => found > 0);
}

/** Those that have the outcome, if one is given, and hold all the words. */
export function matching<Row extends Judged>(items: Row[], only: string | null, words: string) {
  const wanted = words.toLowerCase().split(/\s+/);
  return items.filter((item) => {
    const text = `${item.name} ${item.path} ${item.verdict ?? ""}`.toLowerCase();
    return (!only || outcomeOf(item) === only) && wanted.every((word) => text.includes(word));
  });
}

export function exceptionsFirst<Row extends Judged>(items: Row[]): Row[] {
  const order = outcomes(items).map(([name]) => name);
  return items.toSorted((a, b) => order.indexOf(outcomeOf(a)) - order.indexOf(outcomeOf(b)));
}
