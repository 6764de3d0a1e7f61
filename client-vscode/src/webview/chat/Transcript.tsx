import { useRef } from "preact/hooks";

import { labelOf, openEnds } from "../../shared/chat";
import type { Chat, Turn } from "../../shared/messages";
import { isWorking } from "../status";
import { stepOnKey, useCurrentInView } from "./stepping";
import { TurnView } from "./TurnView";
import { useFollow } from "./useFollow";

export function Transcript({ chat, last }: { chat: Chat; last: Turn }) {
  const scroller = useRef<HTMLElement>(null);
  const { current } = chat;
  const idle = !chat.turns.some(isWorking);
  const unfinished = openEnds(chat.turns);
  const follow = useFollow(scroller, last.id, isWorking(last) && !last.run?.steps.length);
  useCurrentInView(scroller, current);
  return (
    <main
      class="transcript"
      aria-label="Chat"
      tabIndex={-1}
      ref={scroller}
      onKeyDown={stepOnKey}
      {...follow}
    >
      <div>
        {chat.turns.map((turn) => (
          <TurnView
            key={turn.id}
            turn={turn}
            verbose={chat.verbose}
            paused={chat.paused}
            canRetry={idle}
            canFollow={idle && chat.model !== null}
            canGoOn={idle && unfinished.includes(turn)}
            current={current?.turn === turn.id ? labelOf(current.citation) : null}
          />
        ))}
      </div>
    </main>
  );
}
