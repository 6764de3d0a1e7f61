export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** VS Code makes a link, even to a command, of `[text](target)` in any notification. */
export function unlinked(message: string): string {
  return message.replaceAll("](", "] (");
}
