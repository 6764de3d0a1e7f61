/** A tour's steps in a column, with the calls and wires between them as arrows. */

import type { Step } from "../../shared/protocol";
import { Icon } from "../controls";
import { type Arrow, arrows } from "./arrows";

const ROW = 22;
const LANE = 7;
const HEAD = 10;
const ICONS: Record<Step["kind"], string> = {
  about: "book",
  start: "play",
  router: "type-hierarchy-sub",
  guard: "shield",
  sender: "browser",
  route: "globe",
  code: "symbol-method",
  table: "database",
  job: "server-process",
  event: "zap",
  setting: "gear",
  core: "layers",
  test: "beaker",
};

interface Props {
  steps: Step[];
  current: number;
  onPick: (step: number) => void;
}

export function TourMap({ steps, current, onPick }: Props) {
  const isOwn = ({ from }: Arrow) => from === current;
  // The current step's arrows are drawn last, over the others.
  const all = arrows(steps).sort((a, b) => Number(isOwn(a)) - Number(isOwn(b)));
  const width = all.length ? HEAD + LANE * Math.max(...all.map(({ lane }) => lane)) + 1 : 0;
  return (
    <nav class="tour-map" aria-label="Map">
      <svg width={width} height={ROW * steps.length} aria-hidden>
        {all.map((arrow) => (
          <g key={`${arrow.from} ${arrow.to}`} class={isOwn(arrow) ? "own" : undefined}>
            <path d={line(arrow, width)} stroke-dasharray={arrow.confirmed ? undefined : "2 2"} />
            <path d={`M${width - 5} ${ROW * (arrow.to + 0.5) - 5}l4 3l-4 3`} />
          </g>
        ))}
      </svg>
      <ol>
        {steps.map((step, at) => {
          const link = all.find((arrow) => isOwn(arrow) && arrow.to === at);
          return (
            <li key={step.title} style={{ height: ROW }}>
              <button
                title={step.title}
                aria-current={at === current ? "step" : undefined}
                onClick={() => {
                  onPick(at);
                }}
              >
                <Icon name={ICONS[step.kind]} />
                <span class="shrinks">{step.name}</span>
                {isStale(step) ? (
                  <span class="remark changed">changed</span>
                ) : (
                  link && <span class="remark">{link.label + (link.confirmed ? "" : "?")}</span>
                )}
              </button>
            </li>
          );
        })}
      </ol>
    </nav>
  );
}

/** By its citations, which the host keeps up to date. */
export function isStale({ citations }: Step): boolean {
  return citations.some(({ stale }) => stale);
}

/** It leaves a row below its middle, and enters one above its middle. */
function line({ from, to, lane }: Arrow, width: number): string {
  const side = width - HEAD - LANE * lane;
  return `M${width} ${ROW * (from + 0.5) + 4}H${side}V${ROW * (to + 0.5) - 2}H${width - 1}`;
}
