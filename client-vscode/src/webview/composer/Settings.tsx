/** The row under the question: persona, model, context gauge and the verbose switch. */

import type { Chat } from "../../shared/messages";
import type { Run } from "../../shared/protocol";
import { Icon } from "../controls";
import { count } from "../figures";
import { post, posting } from "../host";

const NEARLY_FULL_PERCENT = 80;

export function Settings({ chat }: { chat: Chat }) {
  const context = chat.turns.findLast((turn) => turn.run?.context)?.run?.context;
  const model = chat.model ?? "No model";
  return (
    <>
      {chat.personas.length > 0 && <PersonaPicker chat={chat} />}
      <button
        class="picker model"
        aria-label="Choose model"
        title={`Choose model (${model})`}
        onClick={posting({ type: "chooseModel" })}
      >
        <span class="shrinks">{model}</span>
        <Icon name="chevron-down" />
      </button>
      {context && <Gauge {...context} />}
      <button
        class="tool"
        role="switch"
        aria-checked={chat.verbose}
        aria-label="Show tool calls"
        title="Show tool calls"
        onClick={posting({ type: "verbose", verbose: !chat.verbose })}
      >
        <Icon name="tools" />
      </button>
    </>
  );
}

function PersonaPicker({ chat: { persona, personas } }: { chat: Chat }) {
  return (
    <span class="picker persona" title={personas.find(({ name }) => name === persona)?.description}>
      <span class="shrinks" aria-hidden="true">
        {persona}
      </span>
      <Icon name="chevron-down" />
      <select
        aria-label="Persona"
        value={persona}
        onChange={(event) => {
          post({ type: "persona", name: event.currentTarget.value });
        }}
      >
        {personas.map(({ name, description }) => (
          <option key={name} value={name} title={description}>
            {name}
          </option>
        ))}
      </select>
    </span>
  );
}

function Gauge({ tokens, window }: NonNullable<Run["context"]>) {
  if (!window) {
    return (
      <span class="gauge" title={`Context: ${count(tokens)} tokens. The model's limit is unknown.`}>
        <Icon name="pie-chart" />
        <span class="offscreen">Context: </span>
        {count(tokens)}
      </span>
    );
  }
  const percent = Math.min(100, Math.round((100 * tokens) / window));
  const words = `${count(tokens)} of ${count(window)} tokens`;
  return (
    <span
      class={percent < NEARLY_FULL_PERCENT ? "gauge" : "gauge full"}
      role="meter"
      aria-label="Context used"
      aria-valuenow={percent}
      aria-valuetext={words}
      title={`Context: ${words}. What the children read does not count.`}
    >
      <svg viewBox="0 0 14 14" aria-hidden="true">
        <circle cx="7" cy="7" r="5.5" />
        <circle cx="7" cy="7" r="5.5" pathLength="100" stroke-dasharray={`${percent} 100`} />
      </svg>
      {percent}%
    </span>
  );
}
