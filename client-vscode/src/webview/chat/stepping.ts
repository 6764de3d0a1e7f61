/** Walking through a turn's citations from the keyboard. */

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

import type { Chat } from "../../shared/messages";

/** `n` and `p` open the next and previous citation of the turn in focus, or else of the last. */
export function stepOnKey(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  if (event.ctrlKey || event.metaKey || event.altKey || !["n", "p"].includes(event.key)) return;
  const focused = document.activeElement;
  const turn = focused?.closest(".turn") ?? event.currentTarget.querySelector(".turn:last-child");
  if (!turn) return;
  event.preventDefault();
  const links = shownLinks(turn, ".citation");
  let at = links.findIndex((link) => link === focused);
  if (at < 0) at = links.findIndex((link) => link.hasAttribute("aria-current"));
  const next = event.key === "n" ? links[(at + 1) % links.length] : links.at(Math.max(at, 0) - 1);
  next?.focus();
  next?.click();
}

/** The editor's own keys step too; this shows where they have got to. */
export function useCurrentInView(
  scroller: RefObject<HTMLElement | null>,
  current: Chat["current"],
): void {
  useLayoutEffect(() => {
    if (!scroller.current || document.hasFocus()) return;
    const links = shownLinks(scroller.current, ".citation[aria-current]");
    if (links.some((link) => link === document.activeElement)) return;
    links[0]?.scrollIntoView({ block: "nearest" });
  }, [current]);
}

function shownLinks(within: Element, selector: string): HTMLElement[] {
  return [...within.querySelectorAll<HTMLElement>(selector)].filter((link) => link.offsetParent);
}
