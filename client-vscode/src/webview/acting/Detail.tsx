import { useRef, useState } from "preact/hooks";

import type { Prompt } from "../../shared/protocol";
import { Icon } from "../controls";
import { useResize } from "../hooks";
import { diffRows } from "./diff";

const NAMES = {
  edit: "Diff",
  command: "Command",
  workers: "Tasks",
  paths: "Paths",
  question: "Detail",
};
const SIGNS = { added: "+", removed: "−", same: " ", gap: " " };

/** All that would be approved. Lines wrap, and it says so when some are out of sight. */
export function Detail({ prompt: { kind, detail } }: { prompt: Prompt }) {
  const box = useRef<HTMLDivElement>(null);
  const [unseen, setUnseen] = useState(false);
  const measure = () => {
    const view = box.current;
    if (view) setUnseen(view.scrollHeight - view.scrollTop - view.clientHeight > 4);
  };
  useResize(box, measure);
  return (
    <div class="detail" data-kind={kind}>
      <div role="region" aria-label={NAMES[kind]} tabIndex={0} ref={box} onScroll={measure}>
        {kind === "edit" ? <Diff diff={detail} /> : detail}
      </div>
      {unseen && (
        <span class="more">
          <Icon name="arrow-down" />
          More below
        </span>
      )}
    </div>
  );
}

function Diff({ diff }: { diff: string }) {
  const rows = diffRows(diff);
  const width = rows.reduce((widest, { line }) => Math.max(widest, String(line ?? "").length), 0);
  return (
    <>
      {rows.map(({ kind, line, text }, at) => {
        const Text = kind === "added" ? "ins" : kind === "removed" ? "del" : "span";
        const gutter = `${String(line ?? "").padStart(width)} ${SIGNS[kind]}`;
        return (
          <div key={at} class={kind} data-gutter={gutter}>
            <Text>{text}</Text>
          </div>
        );
      })}
    </>
  );
}
