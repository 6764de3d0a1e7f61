import { settingFor } from "../../shared/chat";
import type { Remedy } from "../../shared/protocol";
import { Action } from "../controls";
import { posting } from "../host";

interface Props {
  turn: number;
  /** Absent for the run's own failure. */
  child?: number;
  remedy: Remedy;
}

const KINDS = {
  key: { icon: "key", label: "Enter API key" },
  model: { icon: "sparkle", label: "Choose model" },
  setting: { icon: "gear", label: "Open setting" },
};

/** Takes the user to what would mend a failure. */
export function RemedyButton({ turn, child, remedy }: Props) {
  const { icon, label } = KINDS[remedy.kind];
  return (
    <Action icon={icon} title={label} onClick={posting({ type: "remedy", turn, child })}>
      {settingFor(remedy) ?? label}
    </Action>
  );
}
