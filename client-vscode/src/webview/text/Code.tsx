import type { ComponentChildren } from "preact";

import type { Piece, Row } from "./highlight";

/** Numbers are drawn by the stylesheet, so that copying the code leaves them behind. */
export function Code({
  rows,
  line = coloured,
}: {
  rows: Row[];
  line?: (pieces: Piece[]) => ComponentChildren;
}) {
  const width = rows.reduce((widest, row) => Math.max(widest, row.gutter.length), 0);
  return (
    <pre class="code">
      <code>
        {rows.map(({ gutter, pieces }, at) => (
          <span key={at} class="row" data-gutter={width ? gutter.padStart(width) : undefined}>
            <span>
              {line(pieces)}
              {"\n"}
            </span>
          </span>
        ))}
      </code>
    </pre>
  );
}

export function coloured(pieces: Piece[]): ComponentChildren {
  return pieces.map(({ text, scope }, at) =>
    scope ? (
      <span key={at} class={scope}>
        {text}
      </span>
    ) : (
      text
    ),
  );
}
