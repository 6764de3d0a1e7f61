/** A symbol's neighbourhood, as rows to draw from top to bottom. */

import type { Graph, Neighbour, Relation } from "../../shared/protocol";

export interface Row {
  name: string;
  /** Null for a relation's name, and for a count of what is left out. */
  node: Neighbour | null;
  /** 0 is the symbol, 1 a relation, 2 a neighbour and 3 a neighbour's neighbour. */
  depth: number;
  /** Whether it leads to the symbol, and so stands above it. */
  inward: boolean;
  relation: string;
  /** The row that its edge joins. */
  joins: Row | null;
}

/** What leads to a row stands above it, so that every arrow points down. */
export function graphRows({ centre, relations }: Graph): Row[] {
  const middle = {
    name: centre.name,
    node: centre,
    depth: 0,
    inward: false,
    relation: "",
    joins: null,
  };
  const side = (inward: boolean) =>
    relations.filter((at) => at.inward === inward).flatMap((at) => relationRows(at, middle));
  return [...side(true), middle, ...side(false)];
}

function relationRows({ name: relation, inward, nodes, more }: Relation, centre: Row): Row[] {
  const row = (name: string, node: Neighbour | null, joins: Row | null): Row => {
    const depth = !joins ? 1 : joins === centre ? 2 : 3;
    return { name, node, depth, inward, relation, joins };
  };
  const neighbours = nodes.flatMap((node) => {
    const near = row(node.name, node, centre);
    const far = node.beyond.map((other) => row(other.name, other, near));
    return inward ? [...far, near] : [near, ...far];
  });
  const rest = more ? [row(`and ${more} more`, null, centre)] : [];
  return [row(relation, null, null), ...neighbours, ...rest];
}
