/** A tour: its map, and the step that the editor shows. */

import { counted } from "../../shared/chat";
import type { Step } from "../../shared/protocol";
import { Notice } from "../controls";
import { post, posting } from "../host";
import { Markdown } from "../text/Markdown";
import { isStale, TourMap } from "./TourMap";

interface Props {
  turn: number;
  steps: Step[];
  current: number;
  canRefresh: boolean;
}

export function Tour({ turn, steps, current, canRefresh }: Props) {
  const step = steps[current];
  const stale = steps.filter(isStale).length;
  const goTo = (at: number) => {
    if (steps[at]) post({ type: "step", turn, step: at });
  };
  const move = (by: number, label: string) => (
    // Not `disabled`, which would drop the focus at either end.
    <button
      class={by > 0 ? "button" : "button secondary"}
      aria-disabled={!steps[current + by]}
      onClick={() => {
        goTo(current + by);
      }}
    >
      {label}
    </button>
  );
  if (!step) return null;
  return (
    <section class="tour" aria-label="Tour">
      {stale > 0 && (
        <Notice icon="warning">
          The code of {counted(stale, "step")} has changed.{" "}
          {canRefresh && (
            <button class="link" onClick={posting({ type: "refreshTour", turn })}>
              Refresh
            </button>
          )}
        </Notice>
      )}
      <div class="tour-parts">
        <TourMap steps={steps} current={current} onPick={goTo} />
        <div class="tour-step">
          <div class="tour-moves">
            <span class="muted">
              Step {current + 1} of {steps.length}
            </span>
            {move(-1, "Previous")}
            {move(1, "Next")}
          </div>
          <div class="markdown" role="group" aria-label="Step" aria-live="polite">
            <h3>{step.title}</h3>
            <Markdown text={step.text} citations={step.citations} />
          </div>
        </div>
      </div>
    </section>
  );
}
