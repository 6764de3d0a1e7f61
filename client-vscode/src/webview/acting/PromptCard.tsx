import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

import type { Prompt } from "../../shared/protocol";
import { Icon, IconButton } from "../controls";
import { usePassFocus } from "../hooks";
import { post, posting } from "../host";
import { Detail } from "./Detail";

/** A click or a key meant for what was here before must not answer this. */
const ARMING_MS = 500;
const ICONS = {
  edit: "edit",
  command: "terminal",
  workers: "run-all",
  paths: "eye",
  question: "question",
};
/** A diff of more lines is hard to read in the sidebar. */
const LARGE_DIFF = 30;

interface Props {
  turn: number;
  prompt: Prompt;
  card: RefObject<HTMLDivElement | null>;
  /** Takes the keyboard focus when the card goes away. */
  passFocus: () => void;
}

/** Needs a `key` for each prompt. The card takes the focus itself: no button is the default. */
export function PromptCard({ turn, prompt, card, passFocus }: Props) {
  const { id, kind, title, note, detail, options, change } = prompt;
  const [armed, setArmed] = useState(false);
  usePassFocus(card, passFocus);
  useLayoutEffect(() => {
    // A user who is typing, here or in an editor, is left to it.
    if (document.hasFocus() && isIdle(document.activeElement)) {
      card.current?.focus();
      if (change && detail.split("\n").length > LARGE_DIFF) post({ type: "openDiff" });
    }
    const timer = setTimeout(() => {
      setArmed(true);
    }, ARMING_MS);
    return () => {
      clearTimeout(timer);
    };
  }, []);

  const answer = (answer: string | null) => {
    if (armed) post({ type: "answer", turn, prompt: id, answer });
  };
  const isQuestion = kind === "question";
  return (
    <div
      class="asking"
      role="group"
      aria-labelledby="asking-title"
      aria-describedby={note ? "asking-note" : undefined}
      tabIndex={-1}
      ref={card}
      onKeyDown={({ key, isComposing }) => {
        if (key === "Escape" && !isComposing) answer(null);
      }}
    >
      <div class="asking-head">
        <Icon name={ICONS[kind]} />
        <h3 id="asking-title">{title}</h3>
        {change && (
          <IconButton
            icon="diff-single"
            label="Open in the diff editor"
            onClick={posting({ type: "openDiff" })}
          />
        )}
      </div>
      {note && <p id="asking-note">{note}</p>}
      {detail && <Detail prompt={prompt} />}
      <div class="choices">
        {options.map((option, at) => (
          <button
            key={option}
            class={at || isQuestion ? "button secondary" : "button"}
            aria-disabled={!armed}
            onClick={() => {
              answer(option);
            }}
          >
            {option}
          </button>
        ))}
      </div>
      {isQuestion && <OwnAnswer onSend={answer} />}
    </div>
  );
}

function OwnAnswer({ onSend }: { onSend: (answer: string) => void }) {
  const [text, setText] = useState("");
  const send = () => {
    if (text.trim()) onSend(text.trim());
  };
  return (
    <div class="own-answer">
      <input
        aria-label="Your own answer"
        placeholder="Or type an answer"
        value={text}
        onInput={(event) => {
          setText(event.currentTarget.value);
        }}
        onKeyDown={({ key, isComposing }) => {
          if (key === "Enter" && !isComposing) send();
        }}
      />
      <IconButton icon="arrow-up" label="Send answer" disabled={!text.trim()} onClick={send} />
    </div>
  );
}

/** Whether taking the focus from there interrupts nothing. */
function isIdle(focused: Element | null): boolean {
  return focused instanceof HTMLTextAreaElement ? !focused.value : focused === document.body;
}
