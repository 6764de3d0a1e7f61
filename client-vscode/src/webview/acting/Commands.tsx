/** The commands that a run and its workers ran, each with its ending and its output. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Command } from "../../shared/protocol";
import { Elapsed } from "../chat/Elapsed";
import { Icon, IconButton } from "../controls";
import { posting } from "../host";
import { outcome } from "./outcome";

export function Commands({ turn, commands }: { turn: number; commands: Command[] }) {
  if (!commands.length) return null;
  return (
    <div class="listing">
      <h3 class="fold">Commands · {commands.length}</h3>
      <ul class="commands" aria-label="Commands">
        {commands.map((command) => (
          <CommandCard
            key={command.id}
            turn={turn}
            state={command}
            isLast={command === commands.at(-1)}
          />
        ))}
      </ul>
    </div>
  );
}

interface CardProps {
  turn: number;
  state: Command;
  isLast: boolean;
}

/** Until the user chooses, the output shows while it runs, and if it is the last and went wrong. */
function CommandCard({ turn, state, isLast }: CardProps) {
  const { command, child, status, started, ended, sandboxed, notes } = state;
  const [chosen, setChosen] = useState<boolean | null>(null);
  const running = status === "running";
  const expanded = chosen ?? (running || (isLast && state.exitStatus !== 0));
  const { icon, words } = outcome(state);
  return (
    <li class="branch">
      <div class="card-head">
        <button
          class="card-toggle"
          aria-expanded={expanded}
          onClick={() => {
            setChosen(!expanded);
          }}
        >
          <Icon name={icon} />
          <span class="prompt">{command}</span>
          <Icon name={expanded ? "chevron-down" : "chevron-right"} />
        </button>
        <IconButton
          icon="go-to-file"
          label="Open output in an editor"
          onClick={posting({ type: "openOutput", turn, command: state.id })}
        />
      </div>
      <div class="card-body">
        <div class="facts">
          <span>{words}</span>
          <Elapsed started={started} ended={ended} ticking={running} />
          {!sandboxed && <span>no sandbox</span>}
          {child !== null && <span>child {child}</span>}
        </div>
        {notes.map((note) => (
          <div key={note} class={expanded ? "cause muted" : "cause muted shrinks"} title={note}>
            {note}
          </div>
        ))}
      </div>
      {expanded && (
        <Output
          text={state.output.trimEnd() || (running ? "" : "No output.")}
          onRead={() => {
            setChosen(true);
          }}
        />
      )}
    </li>
  );
}

/** Keeps its end in view, unless the user has scrolled up to read. */
function Output({ text, onRead }: { text: string; onRead: () => void }) {
  const box = useRef<HTMLPreElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (box.current && atEnd.current) box.current.scrollTop = box.current.scrollHeight;
  }, [text]);
  return (
    <pre
      class="output"
      role="region"
      aria-label="Output"
      tabIndex={0}
      hidden={!text}
      ref={box}
      onFocus={onRead}
      onScroll={({ currentTarget: view }) => {
        atEnd.current = view.scrollHeight - view.scrollTop - view.clientHeight < 4;
        if (!atEnd.current) onRead();
      }}
    >
      {text}
    </pre>
  );
}
