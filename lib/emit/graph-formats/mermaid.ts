import { item } from "../../graph/digraph.js";
import { outline } from "./outline.js";
import { BORDER_COLOR, CYCLE_COLOR, KIND_COLORS } from "./picture/colors.js";
import type { Drawing } from "./picture/drawing.js";
import { printable } from "./picture/markup.js";

export function toMermaid(drawing: Drawing): string {
  const { modules, nodes, edges } = drawing;
  const declarations = outline(drawing, {
    node: (node) => `n${node}(${text(item(nodes, node).label)}):::${item(nodes, node).kind}`,
    open: ({ label }, module) => [`subgraph m${module} [${text(label)}]`],
    close: "end",
  });
  const kinds = [...new Set(nodes.map(({ kind }) => kind))];
  const boxes = modules.flatMap(({ call }, module) => (call ? `m${module}` : []));
  const cyclicNodes = nodes.flatMap(({ cycle }, node) => (cycle === undefined ? [] : `n${node}`));
  const cyclicEdges = edges.flatMap(({ inCycle }, edge) => (inCycle ? edge : []));
  const red = `stroke:${CYCLE_COLOR},stroke-width:2px`;
  return [
    "flowchart RL",
    ...declarations,
    ...edges.map(({ from, to, implied }) => `  n${from} ${implied ? "-.->" : "-->"} n${to}`),
    ...kinds.map(
      (kind) => `  classDef ${kind} fill:${KIND_COLORS[kind].fill},stroke:${KIND_COLORS[kind].ink},color:#0f172a`,
    ),
    ...(boxes.length > 0 ? [`  classDef box fill:none,stroke:${BORDER_COLOR}`, `  class ${boxes.join()} box`] : []),
    ...(cyclicNodes.length > 0
      ? [`  classDef cycle ${red}`, `  class ${cyclicNodes.join()} cycle`, `  linkStyle ${cyclicEdges.join()} ${red}`]
      : []),
    "",
  ].join("\n");
}

/** Mermaid reads HTML and Markdown in a label. An underscore means nothing to either in the middle of a word. */
function text(label: string): string {
  const special = /[^\p{L}\p{N}_.() -]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
  return `"${printable(label).replace(special, (char) => `#${char.codePointAt(0)};`)}"`;
}
