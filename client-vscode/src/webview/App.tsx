import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { awaited } from "../shared/chat";
import type { Chat } from "../shared/messages";
import { PromptCard } from "./acting/PromptCard";
import { ServerState } from "./chat/ServerState";
import { Transcript } from "./chat/Transcript";
import { NoFolder, Welcome } from "./chat/Welcome";
import { Composer, type ComposerHandle } from "./composer/Composer";
import { Notice } from "./controls";
import { post, useHost } from "./host";
import { reuse } from "./reuse";
import { announcement, request } from "./status";
import { PeekProvider } from "./text/Peek";

export function App() {
  const [chat, setChat] = useState<Chat | null>(null);
  const composer = useRef<ComposerHandle>(null);
  const card = useRef<HTMLDivElement>(null);
  const focusWanted = useRef(false);
  const focus = () => (card.current ?? composer.current)?.focus();

  useHost((message) => {
    if (message.type === "chat") setChat((old) => reuse(old, message.chat));
    if (message.type === "focus") {
      focusWanted.current = !composer.current;
      focus();
    }
  });
  useLayoutEffect(() => {
    post({ type: "ready" });
  }, []);
  useLayoutEffect(() => {
    if (!focusWanted.current || !composer.current) return;
    focusWanted.current = false;
    focus();
  });

  if (!chat) return null;
  if (!chat.hasFolder) return <NoFolder />;
  const last = chat.turns.at(-1);
  const asking = awaited(chat.turns);
  return (
    <PeekProvider>
      {last ? (
        <Transcript chat={chat} last={last} />
      ) : (
        <Welcome hasModel={chat.model !== null} onPick={(text) => composer.current?.fill(text)} />
      )}
      <footer class="dock">
        {chat.problem && <Notice icon="warning">{chat.problem}</Notice>}
        <ServerState server={chat.server} />
        {asking && (
          <PromptCard
            key={asking.key}
            turn={asking.turn}
            prompt={asking.prompt}
            card={card}
            passFocus={() => composer.current?.focus()}
          />
        )}
        <Composer chat={chat} handle={composer} />
      </footer>
      <div class="offscreen" role="status">
        {last && announcement(last)}
      </div>
      <div class="offscreen" role="alert">
        {asking && <span key={asking.key}>{request(asking.prompt)}</span>}
      </div>
    </PeekProvider>
  );
}
