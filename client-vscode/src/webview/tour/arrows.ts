/** The arrows of a tour's map, which run in lanes beside a column of steps. */

import type { Step, StepLink } from "../../shared/protocol";

export interface Arrow extends StepLink {
  from: number;
  /** Counted from 0, outwards from the column. */
  lane: number;
}

/** The arrows from one step share a lane. Those that span fewest rows lie nearest. */
export function arrows(steps: Pick<Step, "links">[]): Arrow[] {
  const bundles = steps
    .map(({ links }, from) => {
      const rows = [from, ...links.map(({ to }) => to)];
      return { from, links, top: Math.min(...rows), bottom: Math.max(...rows) };
    })
    .filter(({ links }) => links.length)
    .sort((a, b) => a.bottom - a.top - (b.bottom - b.top));
  const lanes: (typeof bundles)[] = [];
  return bundles.flatMap((bundle) => {
    const { from, links, top, bottom } = bundle;
    const free = lanes.findIndex((held) => held.every((at) => at.bottom < top || bottom < at.top));
    const lane = free < 0 ? lanes.length : free;
    (lanes[lane] ??= []).push(bundle);
    return links.map((link) => ({ ...link, from, lane }));
  });
}
