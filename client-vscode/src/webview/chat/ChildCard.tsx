import { useRef } from "preact/hooks";

import { isLive, modelName } from "../../shared/chat";
import type { Turn } from "../../shared/messages";
import type { Child } from "../../shared/protocol";
import { Action, Icon, IconButton } from "../controls";
import { spend } from "../figures";
import { post } from "../host";
import { brokeOff, causeOf, isExplorer, isWaiting, STATUS, WAITING_ICON } from "../status";
import { Report } from "../text/Report";
import { Calls } from "./Calls";
import { Elapsed } from "./Elapsed";
import { RemedyButton } from "./RemedyButton";

/** What can be started from a child that has ended. A conversation has one run at a time. */
export interface Offers {
  canRetry: boolean;
  canFollow: boolean;
}

interface Props {
  turn: number;
  child: Child;
  calls: Turn["calls"];
  paused: boolean;
  offers: Offers;
  expanded: boolean;
  onToggle: () => void;
}

export function ChildCard({ turn, child, calls, paused, offers, expanded, onToggle }: Props) {
  const head = useRef<HTMLButtonElement>(null);
  const { status } = child;
  const live = isLive(child);
  const waiting = isWaiting(child);
  const broken = brokeOff(status);
  const word = status === "queued" && paused ? "Held" : STATUS[status].word;
  const detail = live ? child.step : causeOf(child);
  const stop = () => {
    post({ type: "stop", turn, child: child.id });
    head.current?.focus();
  };
  const start = (type: "retry" | "follow") => () => {
    head.current?.focus({ preventScroll: true });
    post({ type, turn, child: child.id });
  };
  const showReport = () => {
    head.current?.focus();
    onToggle();
  };
  return (
    <div
      class="card"
      role="group"
      aria-label={`Child ${child.id}`}
      data-status={status}
      data-waiting={waiting || undefined}
    >
      <div class="card-head">
        <button class="card-toggle" ref={head} aria-expanded={expanded} onClick={onToggle}>
          <Icon name={waiting ? WAITING_ICON : STATUS[status].icon} />
          <span class="prompt">
            {!isExplorer(child) && (
              <>
                <span class="role">{child.agent}</span>{" "}
              </>
            )}
            {child.prompt}
          </span>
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
          <span class="shrinks spend">{spend(child.usage)}</span>
          <span class="shrinks">{child.model && modelName(child.model)}</span>
        </div>
        <Calls calls={calls} child={child.id} />
        <div class="actions">
          {child.remedy && <RemedyButton turn={turn} child={child.id} remedy={child.remedy} />}
          {offers.canRetry && broken && isExplorer(child) && (
            <Action icon="refresh" title="Run this child again" onClick={start("retry")}>
              Retry
            </Action>
          )}
          {offers.canFollow && !live && !broken && child.report && (
            <Action
              icon="reply"
              title="Ask a fresh child, which starts from this report"
              onClick={start("follow")}
            >
              Follow up
            </Action>
          )}
          {broken && child.report && !expanded && (
            <Action icon="note" title="Show its unfinished work" onClick={showReport}>
              What it had
            </Action>
          )}
        </div>
      </div>
      {expanded && (
        <div class="report">
          {broken && child.report && (
            <div class="hand-back">Not a full report: this is what it had when it ended.</div>
          )}
          {child.report ? (
            <Report state={child} text={child.report} />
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
