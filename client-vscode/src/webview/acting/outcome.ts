import type { Command } from "../../shared/protocol";

/** How a command stands, as an icon and a few words. */
export function outcome({ status, exitStatus }: Command): { icon: string; words: string } {
  switch (status) {
    case "running":
      return { icon: "loading", words: "Running" };
    case "timedOut":
      return { icon: "watch", words: "Timed out" };
    case "stopped":
      return { icon: "circle-slash", words: "Stopped" };
    case "exited":
      return { icon: exitStatus ? "error" : "check", words: `Exit status ${exitStatus ?? "?"}` };
  }
}
