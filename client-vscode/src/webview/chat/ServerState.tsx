import type { Chat } from "../../shared/messages";
import { Notice } from "../controls";
import { posting } from "../host";

/** Why nothing can be asked yet. */
export function ServerState({ server }: Pick<Chat, "server">) {
  return (
    <div aria-live="polite">
      {server.state === "starting" && <Notice icon="loading">{server.message}</Notice>}
      {server.state === "failed" && (
        <Notice icon="error">
          {server.message}
          <div class="choices">
            <button class="button" onClick={posting({ type: "restart" })}>
              Restart
            </button>
            <button class="button secondary" onClick={posting({ type: "openSettings" })}>
              Settings
            </button>
            <button class="button secondary" onClick={posting({ type: "showLog" })}>
              Show Log
            </button>
          </div>
        </Notice>
      )}
    </div>
  );
}
