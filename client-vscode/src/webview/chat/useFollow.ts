import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const SLACK_PX = 24;

/**
 * Keeps the end of a working turn in view until the user scrolls away from it or opens a card.
 * When the turn ends, a user who was following is taken to its top. Returns the scroller's handlers.
 */
export function useFollow(scroller: RefObject<HTMLElement | null>, turn: number, working: boolean) {
  const following = useRef(true);
  const lastTop = useRef(0);

  useLayoutEffect(() => {
    following.current = true;
  }, [turn]);

  useLayoutEffect(() => {
    const view = scroller.current;
    const content = view?.firstElementChild;
    if (!view || !content) return;
    const moveTo = (top: number) => {
      if (!following.current) return;
      view.scrollTop = top;
      lastTop.current = view.scrollTop;
    };
    if (!working) {
      moveTo(content.querySelector<HTMLElement>(".turn:last-child")?.offsetTop ?? 0);
      return;
    }
    const observer = new ResizeObserver(() => {
      moveTo(view.scrollHeight);
    });
    observer.observe(content);
    observer.observe(view);
    return () => {
      observer.disconnect();
    };
  }, [turn, working]);

  return {
    onScroll({ currentTarget: view }: { currentTarget: HTMLElement }) {
      // Growth can come between our own scroll and its event, so only moving up lets go.
      if (view.scrollHeight - view.scrollTop - view.clientHeight < SLACK_PX)
        following.current = true;
      else if (view.scrollTop < lastTop.current) following.current = false;
      lastTop.current = view.scrollTop;
    },
    onClickCapture({ target }: Event) {
      if (target instanceof Element && target.closest("[aria-expanded=false]"))
        following.current = false;
    },
  };
}
