/** The `@name` being typed in a question. */

export interface Mention {
  query: string;
  /** From the `@` to the end of the name, which may lie past the caret. */
  start: number;
  end: number;
}

export function mentionAt(text: string, caret: number): Mention | null {
  const start = text.lastIndexOf("@", caret - 1);
  if (start < 0 || start >= caret || /[^\s("']/.test(text.charAt(start - 1))) return null;
  const query = text.slice(start + 1, caret);
  if (/[\s?!,;)]/.test(query)) return null;
  return { query, start, end: caret + text.slice(caret).search(/[^\p{L}\p{N}_]|$/u) };
}

/** The question with `name` in the mention's place, and where to type on. */
export function complete(
  text: string,
  mention: Mention,
  name: string,
): { text: string; caret: number } {
  const rest = text.slice(mention.end);
  const head = text.slice(0, mention.start) + name + (rest ? "" : " ");
  return { text: head + rest, caret: head.length };
}
