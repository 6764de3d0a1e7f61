import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { counted } from "../../shared/chat";
import type { Turn } from "../../shared/messages";
import type { Child, Item } from "../../shared/protocol";
import { Icon } from "../controls";
import { activity, progress, tally } from "../status";
import { ChildCard, type Offers } from "./ChildCard";

interface Props {
  turn: number;
  all: Child[];
  items: Item[];
  calls: Turn["calls"];
  working: boolean;
  paused: boolean;
  offers: Offers;
}

/** A run's cards. They fold to one line when it ends, unless the user is reading one. */
export function Children({ turn, all, items, calls, working, paused, offers }: Props) {
  const [unfolded, setUnfolded] = useState<boolean | null>(null);
  const [expanded, setExpanded] = useState<number[]>([]);
  const cards = useRef<HTMLDivElement>(null);
  const fold = useRef<HTMLButtonElement>(null);
  const shown = working || (unfolded ?? expanded.length > 0);

  useLayoutEffect(() => {
    if (!shown && document.hasFocus() && cards.current?.contains(document.activeElement)) {
      fold.current?.focus({ preventScroll: true });
    }
  }, [shown]);

  const toggle = (id: number) => {
    if (!working) setUnfolded(true);
    setExpanded(
      expanded.includes(id) ? expanded.filter((other) => other !== id) : [...expanded, id],
    );
  };
  const under = (parent: number | null) =>
    all
      .filter((child) => child.parent === parent)
      // A sweep has many children, and its table shows what they found.
      .filter(({ sweep, status }) => !working || sweep === null || status === "running")
      .map((child) => (
        <div key={child.id} class="branch">
          <ChildCard
            turn={turn}
            child={child}
            calls={calls}
            paused={paused}
            offers={offers}
            expanded={expanded.includes(child.id)}
            onToggle={() => {
              toggle(child.id);
            }}
          />
          {under(child.id)}
        </div>
      ));

  return (
    <div class="children">
      {working ? (
        <div class="fold">
          {activity(all)} ·{" "}
          {items.length
            ? `${items.filter(({ answer }) => answer).length} of ${counted(items.length, "item")}`
            : progress(all)}
        </div>
      ) : (
        <button
          class="fold"
          ref={fold}
          aria-expanded={shown}
          onClick={() => {
            setUnfolded(!shown);
          }}
        >
          <Icon name={shown ? "chevron-down" : "chevron-right"} />
          {tally(all)}
        </button>
      )}
      <div class="cards" ref={cards} hidden={!shown}>
        {under(null)}
      </div>
    </div>
  );
}
