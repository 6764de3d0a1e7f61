/** The hover that shows a citation's lines. There is one, above everything else. */

import { type ComponentChildren, createContext } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

import { labelOf } from "../../shared/chat";
import type { Citation } from "../../shared/protocol";
import { Code } from "./Code";
import { dedent, languageOf, numberedRows } from "./highlight";

interface Target {
  citation: Citation;
  link: Element;
}

const DELAY_MS = 200;
const MARGIN_PX = 4;

/** Shows a target, or with null hides it, after a moment that lets the pointer pass or come over. */
export const PeekContext = createContext<(target: Target | null) => void>(() => undefined);

export function PeekProvider({ children }: { children: ComponentChildren }) {
  const [target, setTarget] = useState<Target | null>(null);
  const timer = useRef(0);
  const peek = useMemo(
    () => (next: Target | null) => {
      clearTimeout(timer.current);
      timer.current = window.setTimeout(() => {
        setTarget(next);
      }, DELAY_MS);
    },
    [],
  );

  useEffect(() => {
    const dismiss = (event: Event) => {
      if (event instanceof KeyboardEvent && event.key !== "Escape") return;
      if (
        event.type === "scroll" &&
        event.target instanceof Element &&
        event.target.closest(".peek")
      )
        return;
      setTarget(null);
    };
    const listening = new AbortController();
    for (const type of ["keydown", "scroll", "resize"]) {
      window.addEventListener(type, dismiss, { capture: true, signal: listening.signal });
    }
    return () => {
      listening.abort();
    };
  }, []);

  return (
    <PeekContext.Provider value={peek}>
      {children}
      {target?.link.isConnected && (
        <div
          onMouseEnter={() => {
            clearTimeout(timer.current);
          }}
          onMouseLeave={() => {
            peek(null);
          }}
        >
          <Peek {...target} />
        </div>
      )}
    </PeekContext.Provider>
  );
}

function Peek({ citation, link }: Target) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!box.current) return;
    const { style, offsetWidth, offsetHeight } = box.current;
    const { top, bottom, left } = link.getBoundingClientRect();
    const above = top - offsetHeight - MARGIN_PX;
    style.top = `${above >= 0 ? above : bottom + MARGIN_PX}px`;
    style.left = `${Math.max(MARGIN_PX, Math.min(left, innerWidth - offsetWidth - MARGIN_PX))}px`;
  }, [link]);

  const rows = numberedRows(
    dedent(citation.excerpt ?? ""),
    languageOf(citation.path),
    citation.line,
  );
  if (citation.line + rows.length <= citation.endLine) rows.push({ gutter: "⋮", pieces: [] });
  return (
    <div class="peek" id="peek" role="tooltip" ref={box}>
      <div class="peek-title">{labelOf(citation)}</div>
      {citation.stale && (
        <div class="peek-title changed">These lines have changed. This is what was read.</div>
      )}
      {citation.moved !== 0 && (
        <div class="peek-title muted">Now at line {citation.line + citation.moved}.</div>
      )}
      <Code rows={rows} />
      <div class="peek-keys" hidden={link !== document.activeElement}>
        <kbd>n</kbd> next <kbd>p</kbd> previous
      </div>
    </div>
  );
}
