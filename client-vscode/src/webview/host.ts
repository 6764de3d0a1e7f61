/** The sidebar's only line to the extension host. */

import { useLayoutEffect } from "preact/hooks";

import type { ToHost, ToSidebar } from "../shared/messages";

interface Api {
  postMessage(message: ToHost): void;
  getState(): { draft: string } | undefined;
  setState(state: { draft: string }): void;
}

declare function acquireVsCodeApi(): Api;

export function post(message: ToHost): void {
  api().postMessage(message);
}

/** A handler that only posts. */
export function posting(message: ToHost): () => void {
  return () => {
    post(message);
  };
}

/** Hears the host while the component is mounted. The first render's listener is the one kept. */
export function useHost(listener: (message: ToSidebar) => void): void {
  useLayoutEffect(() => {
    const hear = (event: MessageEvent<ToSidebar>) => {
      listener(event.data);
    };
    window.addEventListener("message", hear);
    return () => {
      window.removeEventListener("message", hear);
    };
  }, []);
}

export function savedDraft(): string {
  return api().getState()?.draft ?? "";
}

export function saveDraft(draft: string): void {
  api().setState({ draft });
}

let acquired: Api | undefined;

function api(): Api {
  return (acquired ??= acquireVsCodeApi());
}
