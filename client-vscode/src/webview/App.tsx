import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Chat } from "../shared/messages";
import { Transcript } from "./chat/Transcript";
import { NoFolder, ServerState, Welcome } from "./chat/Welcome";
import { Composer, type ComposerHandle } from "./composer/Composer";
import { Notice } from "./controls";
import { post, useHost } from "./host";
import { reuse } from "./reuse";
import { announcement } from "./status";
import { PeekProvider } from "./text/Peek";

export function App() {
  const [chat, setChat] = useState<Chat | null>(null);
  const composer = useRef<ComposerHandle>(null);
  const focusWanted = useRef(false);

  useHost((message) => {
    if (message.type === "chat") setChat((old) => reuse(old, message.chat));
    if (message.type === "focus") {
      focusWanted.current = !composer.current;
      composer.current?.focus();
    }
  });
  useLayoutEffect(() => {
    post({ type: "ready" });
  }, []);
  useLayoutEffect(() => {
    if (!focusWanted.current || !composer.current) return;
    focusWanted.current = false;
    composer.current.focus();
  });

  if (!chat) return null;
  if (!chat.hasFolder) return <NoFolder />;
  const last = chat.turns.at(-1);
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
        <Composer chat={chat} handle={composer} />
      </footer>
      <div class="offscreen" role="status">
        {last && announcement(last)}
      </div>
    </PeekProvider>
  );
}
