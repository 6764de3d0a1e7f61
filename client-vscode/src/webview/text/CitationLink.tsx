import { type ComponentChildren, createContext } from "preact";
import { useContext, useMemo } from "preact/hooks";

import type { Citation } from "../../shared/protocol";
import { post } from "../host";
import { label, NOT_READ, shortPath } from "./labels";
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

export function CitationLink({ citation, among }: { citation: Citation; among: Citation[] }) {
  const turn = useContext(ScopeContext);
  const peek = useContext(PeekContext);
  const name = label(citation);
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

  const { path, line, endLine } = citation;
  const open = () => {
    post({ type: "open", turn: turn.id, path, line, endLine });
  };
  const show = (event: { currentTarget: HTMLElement }) => {
    peek({ citation, link: event.currentTarget });
  };
  const hide = () => {
    peek(null);
  };
  // No href: VS Code would follow it by itself.
  return (
    <a
      class="citation"
      role="link"
      tabIndex={0}
      aria-label={name}
      aria-describedby="peek"
      aria-current={turn.current === name ? "location" : undefined}
      onClick={open}
      onKeyDown={(event) => {
        if (event.key === "Enter") open();
      }}
      onMouseEnter={show}
      onFocus={show}
      onMouseLeave={hide}
      onBlur={hide}
    >
      {shortPath(path, among)}
      <span>{name.slice(path.length)}</span>
    </a>
  );
}
