/**
 * Says whether a growing text has reached `limit` tokens. Counting is a call to another extension,
 * so it is done only when the text could have: a token is at least a byte.
 */
export function outputLimit(
  limit: number,
  count: (text: string) => Promise<number>,
): (text: string) => Promise<boolean> {
  let counted = { bytes: 0, tokens: 0 };
  return async (text) => {
    const bytes = Buffer.byteLength(text);
    if (counted.tokens + bytes - counted.bytes < limit) return false;
    counted = { bytes, tokens: await count(text) };
    return counted.tokens >= limit;
  };
}
