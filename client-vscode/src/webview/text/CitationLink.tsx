import { type ComponentChildren, createContext } from "preact";
import { useContext, useEffect, useMemo, useRef } from "preact/hooks";

import { labelOf } from "../../shared/chat";
import type { Citation } from "../../shared/protocol";
import { post } from "../host";
import { NOT_READ, shortPath } from "./labels";
import { PeekContext } from "./Peek";

interface Scope {
  id: number;
  current: string | null;
}

const ScopeContext = createContext<Scope>({ id: 0, current: null });

/** Tells the links within which turn they belong to, and which of them was opened last. */
export function TurnScope({ id, current, children }: Scope & { children: ComponentChildren }) {
  const scope = useMemo(() => ({ id, current }), [id, current]);
  return <ScopeContext.Provider value={scope}>{children}</ScopeContext.Provider>;
}

/** What makes an element a link to a read citation. No href: VS Code would follow it by itself. */
export function useLink(citation: Citation) {
  const turn = useContext(ScopeContext);
  const peek = useContext(PeekContext);
  const peeking = useRef<Element | null>(null);
  const { path, line, endLine, fingerprint } = citation;
  const open = () => {
    post({ type: "open", turn: turn.id, path, line, endLine, fingerprint });
  };
  const show = (event: { currentTarget: Element }) => {
    peeking.current = event.currentTarget;
    peek({ citation, link: event.currentTarget });
  };
  const hide = () => {
    peeking.current = null;
    peek(null);
  };
  // A click can find that the lines have moved or changed while their hover is showing.
  useEffect(() => {
    if (peeking.current) peek({ citation, link: peeking.current });
  }, [citation.moved, citation.stale]);
  return {
    role: "link",
    // In lower case, since an SVG element's attributes keep their case.
    tabindex: 0,
    "aria-describedby": "peek",
    "aria-current": turn.current === labelOf(citation) ? "location" : undefined,
    "data-stale": citation.stale || undefined,
    onClick: open,
    onKeyDown: (event: KeyboardEvent) => {
      if (event.key === "Enter") open();
    },
    onMouseEnter: show,
    onFocus: show,
    onMouseLeave: hide,
    onBlur: hide,
  } as const;
}

export function CitationLink({ citation, among }: { citation: Citation; among: Citation[] }) {
  const link = useLink(citation);
  const name = labelOf(citation);
  if (!citation.verified) {
    return (
      <span
        class="unread"
        title="These lines were never shown to the model, so the citation may be wrong."
      >
        <code>{name}</code>
        <span>{NOT_READ}</span>
      </span>
    );
  }
  return (
    <a class="citation" aria-label={citation.stale ? `${name} (changed)` : name} {...link}>
      {shortPath(citation.path, among)}
      <span>{name.slice(citation.path.length)}</span>
      {citation.stale && (
        <>
          {" "}
          <span class="changed">(changed)</span>
        </>
      )}
    </a>
  );
}
