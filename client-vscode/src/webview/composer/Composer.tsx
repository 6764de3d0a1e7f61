import type { Ref } from "preact";
import { useImperativeHandle, useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Chat } from "../../shared/messages";
import type { Completion } from "../../shared/protocol";
import { IconButton } from "../controls";
import { post, savedDraft, saveDraft } from "../host";
import { isWorking } from "../status";
import { Chip, FollowingChip } from "./Chip";
import { Completions, useCompletions } from "./Completions";
import { complete, type Mention, mentionAt } from "./mention";
import { RunBar } from "./RunBar";
import { Settings } from "./Settings";

export interface ComposerHandle {
  focus(): void;
  fill(question: string): void;
}

export function Composer({ chat, handle }: { chat: Chat; handle: Ref<ComposerHandle> }) {
  const input = useRef<HTMLTextAreaElement>(null);
  const [draft, setDraft] = useState(savedDraft);
  const [typed, setMention] = useState<Mention | null>(null);
  // A follow-up on a child carries no attachments.
  const mention = chat.following ? null : typed;
  const [active, setActive] = useState(0);
  const { items, fresh } = useCompletions(mention?.query ?? null);
  const working = chat.turns.findLast(isWorking);
  const canSend = draft.trim() !== "" && !working && chat.server.state !== "failed";
  const focus = () => input.current?.focus();

  const edited = (box: HTMLTextAreaElement) => {
    setDraft(box.value);
    saveDraft(box.value);
    setMention(mentionAt(box.value, box.selectionStart));
    setActive(0);
  };
  const fill = (text: string, caret = text.length) => {
    const box = input.current;
    if (!box) return;
    box.value = text;
    box.setSelectionRange(caret, caret);
    box.focus();
    edited(box);
  };
  const send = () => {
    if (!canSend) return;
    post({ type: "ask", question: draft.trim() });
    fill("");
  };
  const pick = (item: Completion) => {
    if (!mention) return;
    post({ type: "attach", item });
    const { text, caret } = complete(draft, mention, item.symbol ?? item.path);
    fill(text, caret);
    setMention(null);
  };
  const actionFor = ({ key, shiftKey }: KeyboardEvent): (() => void) | null => {
    const item = items[active];
    if (shiftKey) return null;
    if (mention && key === "Escape")
      return () => {
        setMention(null);
      };
    if (item && key === "ArrowDown")
      return () => {
        setActive((active + 1) % items.length);
      };
    if (item && key === "ArrowUp")
      return () => {
        setActive((active || items.length) - 1);
      };
    if (item && (key === "Enter" || key === "Tab"))
      return () => {
        pick(item);
      };
    return key === "Enter" ? send : null;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Safari marks an IME's Enter only so
    const action = event.isComposing || event.keyCode === 229 ? null : actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  };
  const followCaret = ({ currentTarget: box }: { currentTarget: HTMLTextAreaElement }) => {
    setMention((open) => open && mentionAt(box.value, box.selectionStart));
  };

  useImperativeHandle(handle, () => ({ focus, fill }), []);
  useLayoutEffect(() => {
    setActive(0);
  }, [items[0], items.length]);

  const invitation = chat.turns.length ? "Ask a follow-up" : "Ask, or @ a symbol or file";
  const hint = !fresh
    ? "Searching…"
    : mention?.query
      ? "No symbol or file matches."
      : "Type a symbol or file name.";
  return (
    <>
      {(working || chat.paused) && <RunBar turn={working} paused={chat.paused} passFocus={focus} />}
      <div class="composer">
        {mention && <Completions items={items} active={active} hint={hint} onPick={pick} />}
        {chat.following && (
          <div class="chips" role="group" aria-label="Following up">
            <FollowingChip child={chat.following} onRemoved={focus} />
          </div>
        )}
        {!chat.following && chat.attachments.length > 0 && (
          <div class="chips" role="group" aria-label="Context">
            {chat.attachments.map((attachment) => (
              <Chip
                key={attachment.key}
                attachment={attachment}
                onRemove={() => {
                  post({ type: "detach", key: attachment.key });
                  focus();
                }}
              />
            ))}
          </div>
        )}
        <div class="grows" data-text={draft}>
          <textarea
            ref={input}
            rows={1}
            aria-label="Ask a question"
            aria-autocomplete="list"
            aria-haspopup="listbox"
            aria-controls={mention ? "completions" : undefined}
            aria-activedescendant={items[active] && `completion-${active}`}
            placeholder={chat.following ? "Ask about this report" : invitation}
            value={draft}
            onInput={(event) => {
              edited(event.currentTarget);
            }}
            onKeyDown={onKeyDown}
            onKeyUp={followCaret}
            onClick={followCaret}
            onBlur={() => {
              setMention(null);
            }}
          />
        </div>
        <div class="toolbar">
          <Settings chat={chat} />
          <IconButton icon="arrow-up" label="Send" disabled={!canSend} onClick={send} />
        </div>
      </div>
    </>
  );
}
