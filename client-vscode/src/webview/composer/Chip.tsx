import type { Attachment } from "../../shared/messages";
import { Icon, IconButton } from "../controls";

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
