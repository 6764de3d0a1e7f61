/** Hooks on an element, for as long as its component is mounted. They keep the first render's callback. */

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";

export function useResize<E extends Element>(
  ref: RefObject<E | null>,
  resized: (element: E) => void,
): void {
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const observer = new ResizeObserver(() => {
      resized(element);
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
    };
  }, []);
}

/** Calls `passFocus` if the element goes away with the keyboard focus inside it. */
export function usePassFocus(ref: RefObject<Element | null>, passFocus: () => void): void {
  useLayoutEffect(() => {
    const element = ref.current;
    return () => {
      if (document.hasFocus() && element?.contains(document.activeElement)) passFocus();
    };
  }, []);
}
