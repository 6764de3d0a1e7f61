import { useRef } from "preact/hooks";

import type { Turn } from "../../shared/messages";
import { Elapsed } from "../chat/Elapsed";
import { Icon, IconButton } from "../controls";
import { spend } from "../figures";
import { usePassFocus } from "../hooks";
import { post, posting } from "../host";
import { isWaiting, WAITING_ICON } from "../status";

interface Props {
  /** Absent when nothing runs but the pause still holds. */
  turn: Turn | undefined;
  paused: boolean;
  /** Takes the keyboard focus from a button that is going away. */
  passFocus: () => void;
}

/** The live run's totals and controls, which stay in reach however far the chat is scrolled. */
export function RunBar({ turn, paused, passFocus }: Props) {
  const bar = useRef<HTMLDivElement>(null);
  usePassFocus(bar, passFocus);

  const run = turn?.run;
  const busy = run?.asking.length ? "bell-dot" : run && isWaiting(run) ? WAITING_ICON : "loading";
  const step = paused ? "Queue paused" : run?.step || (turn?.draft ? "Answering" : "Working");
  return (
    <div class="run-bar" role="group" aria-label="Run" ref={bar}>
      <Icon name={paused ? "debug-pause" : busy} />
      <div class="run-state">
        <div class="shrinks" title={step}>
          {step}
        </div>
        {run && (
          <div class="facts">
            <Elapsed started={run.started} ended={run.ended} ticking />
            <span class="shrinks">{spend(run.usage)}</span>
          </div>
        )}
      </div>
      <IconButton
        icon={paused ? "debug-continue" : "debug-pause"}
        label={paused ? "Resume" : "Pause"}
        onClick={posting({ type: "pause", paused: !paused })}
      />
      {turn && (
        <IconButton
          icon="stop-circle"
          label="Stop run"
          onClick={() => {
            post({ type: "stop", turn: turn.id });
            passFocus();
          }}
        />
      )}
    </div>
  );
}
