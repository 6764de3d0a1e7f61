import { useRef } from "preact/hooks";

import type { Turn } from "../../shared/messages";
import type { Child } from "../../shared/protocol";
import { Icon, IconButton } from "../controls";
import { spend } from "../figures";
import { post } from "../host";
import { isLive, STATUS } from "../status";
import { Markdown } from "../text/Markdown";
import { Calls } from "./Calls";
import { Elapsed } from "./Elapsed";

interface Props {
  turn: number;
  child: Child;
  calls: Turn["calls"];
  paused: boolean;
  expanded: boolean;
  onToggle: () => void;
}

export function ChildCard({ turn, child, calls, paused, expanded, onToggle }: Props) {
  const head = useRef<HTMLButtonElement>(null);
  const { status } = child;
  const live = isLive(status);
  const word = status === "queued" && paused ? "Held" : STATUS[status].word;
  const detail = live ? child.step : child.cause;
  const stop = () => {
    post({ type: "stop", turn, child: child.id });
    head.current?.focus();
  };
  return (
    <div class="card" role="group" aria-label={`Child ${child.id}`} data-status={status}>
      <div class="card-head">
        <button class="card-toggle" ref={head} aria-expanded={expanded} onClick={onToggle}>
          <Icon name={STATUS[status].icon} />
          <span class="prompt">{child.prompt}</span>
          <Icon name={expanded ? "chevron-down" : "chevron-right"} />
        </button>
        {live && <IconButton icon="stop-circle" label={`Stop child ${child.id}`} onClick={stop} />}
      </div>
      <div class="card-body">
        <div class="facts" title={detail ?? undefined}>
          {!(status === "running" && detail) && <span>{word}</span>}
          <Elapsed started={child.started} ended={child.ended} ticking={live} />
          <span class="shrinks">{live && withoutFolders(child.step)}</span>
        </div>
        {!live && detail && <div class="cause">{detail}</div>}
        <div class="facts" title={child.model ?? undefined} hidden={status === "queued"}>
          <span>{spend(child.usage)}</span>
          <span class="shrinks">{child.model?.replace(/^[\w-]+:/, "")}</span>
        </div>
        <Calls calls={calls} child={child.id} />
      </div>
      {expanded && (
        <div class="report">
          {child.report ? (
            <Markdown text={child.report} citations={child.citations} />
          ) : (
            <span class="muted">{live ? "No report yet." : "No report."}</span>
          )}
        </div>
      )}
    </div>
  );
}

/** A narrow card would show a path's folders and cut off its file. */
function withoutFolders(step: string): string {
  return step.replace(/^(read )\S*\//, "$1");
}
