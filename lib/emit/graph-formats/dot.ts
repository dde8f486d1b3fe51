import { item } from "../../graph/digraph.js";
import { outline } from "./outline.js";
import { BORDER_COLOR, CYCLE_COLOR, EDGE_COLOR, KIND_COLORS } from "./picture/colors.js";
import type { Drawing } from "./picture/drawing.js";
import { printable } from "./picture/markup.js";

export function toDot(drawing: Drawing): string {
  const name = (node: number): string => quoted(item(drawing.nodes, node).id);
  const nodes = outline(drawing, {
    node(node) {
      const { kind, label, cycle, where } = item(drawing.nodes, node);
      const { ink, fill } = KIND_COLORS[kind];
      const border = cycle === undefined ? `color="${ink}"` : `color="${CYCLE_COLOR}", penwidth=2`;
      return `${name(node)} [label=${text(label)}, tooltip=${text(where)}, fillcolor="${fill}", ${border}];`;
    },
    open: ({ address, label }) => [`subgraph ${quoted(`cluster_${address}`)} {`, `label=${text(label)};`],
    close: "}",
  });
  const edges = drawing.edges.map(({ from, to, cause, where, implied, inCycle }) => {
    const look = (implied ? ", style=dotted" : "") + (inCycle ? `, color="${CYCLE_COLOR}", penwidth=2` : "");
    return `  ${name(from)} -> ${name(to)} [tooltip=${text(`${cause} (${where})`)}${look}];`;
  });
  return [
    `digraph ${quoted(drawing.title)} {`,
    `  graph [rankdir=RL, fontname=Helvetica, style=rounded, color="${BORDER_COLOR}"];`,
    '  node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=11];',
    `  edge [color="${EDGE_COLOR}"];`,
    ...nodes,
    ...edges,
    "}\n",
  ].join("\n");
}

function quoted(id: string): string {
  return `"${printable(id).replace(/["\\]/g, "\\$&")}"`;
}

/** Graphviz reads character entities in what it shows. */
function text(shown: string): string {
  return quoted(shown.replaceAll("&", "&amp;"));
}
