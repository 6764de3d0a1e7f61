/** The list that `@` opens. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Completion } from "../../shared/protocol";
import { Icon } from "../controls";
import { post, useHost } from "../host";

const TYPING_PAUSE_MS = 60;
const ICONS: Record<string, string> = {
  class: "class",
  struct: "structure",
  interface: "interface",
  trait: "interface",
  enum: "enum",
  function: "method",
  method: "method",
  constant: "constant",
  module: "namespace",
};

/** The latest completions, and whether they answer `query` yet. Null asks for none. */
export function useCompletions(query: string | null): { items: Completion[]; fresh: boolean } {
  const [found, setFound] = useState<{ query: string; items: Completion[] } | null>(null);
  const wanted = useRef(query);
  wanted.current = query;
  useHost((message) => {
    if (message.type === "completions" && message.query === wanted.current) setFound(message);
  });
  useEffect(() => {
    if (query === null) {
      setFound(null);
      return;
    }
    const timer = setTimeout(() => {
      post({ type: "complete", query });
    }, TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
    };
  }, [query]);
  return { items: (query !== null && found?.items) || [], fresh: found?.query === query };
}

interface Props {
  items: Completion[];
  active: number;
  /** What to say when there are no items. */
  hint: string;
  onPick: (item: Completion) => void;
}

export function Completions({ items, active, hint, onPick }: Props) {
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    list.current?.children[active]?.scrollIntoView({ block: "nearest" });
  }, [active, items]);
  return (
    <div
      class="completions"
      onMouseDown={(event) => {
        event.preventDefault();
      }}
    >
      <ul id="completions" role="listbox" aria-label="Symbols and files" ref={list}>
        {items.map((item, at) => (
          <li
            key={at}
            id={`completion-${at}`}
            role="option"
            aria-selected={at === active}
            title={item.path}
            onClick={() => {
              onPick(item);
            }}
          >
            <Icon
              name={item.symbol === null ? "file" : `symbol-${ICONS[item.kind] ?? "variable"}`}
            />
            <span class="name">{item.symbol ?? item.path.split("/").at(-1)}</span>
            <span class="shrinks">{item.path}</span>
          </li>
        ))}
      </ul>
      {!items.length && (
        <div class="muted" role="status">
          {hint}
        </div>
      )}
    </div>
  );
}
