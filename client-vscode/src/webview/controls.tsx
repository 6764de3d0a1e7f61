/** The small pieces that every part of the sidebar is drawn with. */

import type { ComponentChildren } from "preact";

export function Icon({ name }: { name: string }) {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

interface IconButtonProps {
  icon: string;
  label: string;
  onClick: () => void;
  disabled?: boolean;
}

export function IconButton({ icon, label, onClick, disabled }: IconButtonProps) {
  return (
    <button class="tool" aria-label={label} title={label} disabled={disabled} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

interface ActionProps {
  icon: string;
  title: string;
  onClick: () => void;
  children: string;
}

export function Action({ icon, title, onClick, children }: ActionProps) {
  return (
    <button class="action link" title={title} onClick={onClick}>
      <Icon name={icon} />
      {children}
    </button>
  );
}

interface NoticeProps {
  icon: string;
  children: ComponentChildren;
}

export function Notice({ icon, children }: NoticeProps) {
  return (
    <div class="notice">
      <Icon name={icon} />
      <div>{children}</div>
    </div>
  );
}
