/** What a run means to do, has changed, was refused and has found. */

import type { ComponentChildren } from "preact";

import { labelOf } from "../../shared/chat";
import type { Turn } from "../../shared/messages";
import type { Finding, Run, Todo } from "../../shared/protocol";
import { Action, Icon } from "../controls";
import { posting } from "../host";

const TODO = {
  pending: { icon: "circle-large-outline", word: "To do" },
  doing: { icon: "arrow-circle-right", word: "In progress" },
  done: { icon: "check", word: "Done" },
};
const SEVERITY = { error: "error", warning: "warning", information: "info" };

export function Todos({ todos }: { todos: Todo[] }) {
  const done = todos.filter(({ status }) => status === "done").length;
  return (
    <List name="To do" count={`${done} of ${todos.length} done`}>
      {todos.map(({ text, status }, at) => (
        <li key={at} class="item" data-status={status}>
          <Icon name={TODO[status].icon} />
          <span class="offscreen">{TODO[status].word}: </span>
          <span>{text}</span>
        </li>
      ))}
    </List>
  );
}

interface EditedProps {
  turn: Turn;
  run: Run;
  /** Nothing is running. */
  canRevert: boolean;
}

export function Edited({ turn: { id: turn, unreverted }, run, canRevert }: EditedProps) {
  const revert = canRevert && run.revertible && (
    <Action
      icon="discard"
      title="Put back what this run edited, in each file that has not changed since"
      onClick={posting({ type: "revert", turn })}
    >
      Revert this run's edits
    </Action>
  );
  return (
    <List name="Edited" footer={revert}>
      {run.edited.map((path, index) => {
        const reverted = run.reverted.includes(path);
        const refusal = unreverted.find((refused) => refused.path === path);
        return (
          <li key={path}>
            <button class="item" onClick={posting({ type: "openEdited", turn, index })}>
              <Icon name={reverted ? "discard" : refusal ? "warning" : "edit"} />
              <span>
                <span class="link">{path}</span>
                {reverted && <span class="muted"> reverted</span>}
                {refusal && <span class="place">Not reverted: {refusal.reason}</span>}
              </span>
            </button>
          </li>
        );
      })}
    </List>
  );
}

export function Denied({ denied }: { denied: string[] }) {
  return (
    <List name="Not done">
      {denied.map((text, at) => (
        <li key={at} class="item">
          <Icon name="circle-slash" />
          <span>{text}</span>
        </li>
      ))}
    </List>
  );
}

export function Findings({ turn, findings }: { turn: number; findings: Finding[] }) {
  return (
    <List name="Findings" count={String(findings.length)}>
      {findings.map((finding, index) => (
        <li key={index}>
          <button class="item" onClick={posting({ type: "openFinding", turn, index })}>
            <Icon name={SEVERITY[finding.severity]} />
            <span class="offscreen">{finding.severity}: </span>
            <span>
              {finding.message}{" "}
              <span class="link place">
                {labelOf(finding)}
                {finding.stale && " (changed)"}
              </span>
            </span>
          </button>
        </li>
      ))}
    </List>
  );
}

interface ListProps {
  name: string;
  count?: string;
  footer?: ComponentChildren;
  children: ComponentChildren[];
}

function List({ name, count, footer, children }: ListProps) {
  if (!children.length) return null;
  return (
    <div class="listing">
      <h3 class="fold">{count ? `${name} · ${count}` : name}</h3>
      <ul aria-label={name}>{children}</ul>
      {footer}
    </div>
  );
}
