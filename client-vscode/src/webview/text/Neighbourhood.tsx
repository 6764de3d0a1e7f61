/** A symbol among its neighbours. With one node to a row, it fits the narrowest sidebar. */

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";

import { labelOf } from "../../shared/chat";
import type { Citation, Graph } from "../../shared/protocol";
import { useResize } from "../hooks";
import { useLink } from "./CitationLink";
import { graphRows, type Row } from "./graph";

/* Lengths are in units of the drawing, whose font is 11 high. It scales with the editor's font. */
const FONT = 11;
const CHARACTER = 0.61 * FONT;
const BOX = 22;
const GAP = 6;
const CAPTION = 18;
const INDENT = 24;
const TRUNK = 10;
const PADDING = 7;

export function Neighbourhood({ graph, citations }: { graph: Graph; citations: Citation[] }) {
  const rows = graphRows(graph);
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(260);
  useResize(frame, (element) => {
    const scale = parseFloat(getComputedStyle(element).fontSize) / FONT;
    if (element.clientWidth) setWidth(element.clientWidth / scale);
  });

  const tops = new Map<Row, number>();
  let height = 1;
  for (const row of rows) {
    if (row.depth === 0 && tops.size) height += GAP;
    tops.set(row, height);
    height += row.depth === 1 ? CAPTION : BOX + GAP + (row.depth === 3 && row.inward ? 2 : 0);
  }
  const top = (row: Row) => tops.get(row) ?? 0;
  return (
    <div class="neighbourhood" ref={frame}>
      <svg
        viewBox={`0 0 ${width} ${height}`}
        font-size={FONT}
        role="group"
        aria-label={`Neighbourhood of ${graph.centre.name}`}
      >
        {rows.map(
          (row, at) =>
            row.joins && <path key={at} class="edge" d={edge(row, row.joins, top)} aria-hidden />,
        )}
        {rows.map((row, at) => (
          <g key={at} transform={`translate(${left(row)} ${top(row)})`}>
            <Node row={row} room={width - left(row) - 1} citations={citations} />
          </g>
        ))}
      </svg>
    </div>
  );
}

function Node({ row, room, citations }: { row: Row; room: number; citations: Citation[] }) {
  const fits = Math.floor((room - 2 * PADDING) / CHARACTER);
  if (!row.node) {
    return (
      <text class="caption" x={row.depth === 1 ? 0 : 4} y={(row.depth === 1 ? CAPTION : BOX) / 2}>
        {ending(row.name, fits)}
      </text>
    );
  }
  const place = labelOf({ ...row.node, endLine: row.node.line });
  const citation = citations.find((other) => other.verified && labelOf(other) === place);
  const name = ending(row.name, fits);
  const file = place.slice(place.lastIndexOf("/") + 1);
  const spoken = `${row.joins ? `${row.joins.name} ${row.relation} ` : ""}${row.name}, ${place}`;
  const shape = (
    <>
      <rect width={Math.max(room, 0)} height={BOX} rx={4} />
      <text x={PADDING} y={BOX / 2}>
        {name}
      </text>
      {name.length + file.length < fits && (
        <text class="caption" x={room - PADDING} y={BOX / 2} text-anchor="end">
          {file}
        </text>
      )}
    </>
  );
  const kind = row.depth === 0 ? "node centre" : "node";
  return citation ? (
    <Link citation={citation} kind={kind} spoken={spoken}>
      {shape}
    </Link>
  ) : (
    <g class={kind} role="img" aria-label={spoken}>
      {shape}
    </g>
  );
}

function Link(props: {
  citation: Citation;
  kind: string;
  spoken: string;
  children: ComponentChildren;
}) {
  return (
    <g class={props.kind} aria-label={props.spoken} {...useLink(props.citation)}>
      {props.children}
    </g>
  );
}

function left(row: Row): number {
  return 1 + INDENT * (row.depth === 1 ? 1 : Math.max(row.depth - 1, 0));
}

/** An elbow between a row's side and the row that it joins, with an arrow's head at the used end. */
function edge(row: Row, joined: Row, top: (row: Row) => number): string {
  const [trunk, side, middle] = [left(joined) + TRUNK, left(row), top(row) + BOX / 2];
  return row.inward
    ? `M${side} ${middle}H${trunk}V${top(joined) - 1}m-3.5 -5l3.5 5l3.5 -5`
    : `M${trunk} ${top(joined) + BOX}V${middle}H${side - 1}m-5 -3.5l5 3.5l-5 3.5`;
}

/** The end of a name says the most. */
function ending(name: string, length: number): string {
  return name.length <= length ? name : `…${name.slice(name.length - length + 1)}`;
}
