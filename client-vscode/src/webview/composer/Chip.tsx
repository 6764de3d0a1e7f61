import type { Attachment, Chat } from "../../shared/messages";
import { Icon, IconButton } from "../controls";
import { post } from "../host";

const ICONS = { file: "file", selection: "selection", symbol: "symbol-method" };

export function Chip({ attachment, onRemove }: { attachment: Attachment; onRemove?: () => void }) {
  return (
    <span class="chip" title={attachment.path}>
      <Icon name={ICONS[attachment.kind]} />
      <span class="shrinks">{attachment.label}</span>
      {onRemove && (
        <IconButton icon="close" label={`Remove ${attachment.label}`} onClick={onRemove} />
      )}
    </span>
  );
}

interface FollowingProps {
  child: NonNullable<Chat["following"]>;
  onRemoved: () => void;
}

export function FollowingChip({ child, onRemoved }: FollowingProps) {
  const remove = () => {
    post({ type: "unfollow" });
    onRemoved();
  };
  return (
    <span class="chip" title={child.prompt}>
      <Icon name="reply" />
      <span class="shrinks">{child.prompt}</span>
      <IconButton icon="close" label="Cancel the follow-up" onClick={remove} />
    </span>
  );
}
