import type { Graph } from "../../graph/index.js";
import { describeGraph, type FormatOptions } from "./describe.js";
import { toDot } from "./dot.js";
import { toHtml } from "./html.js";
import { toMermaid } from "./mermaid.js";
import type { GraphFormat } from "./names.js";
import { toSvg } from "./svg.js";

const PICTURES = { dot: toDot, mermaid: toMermaid, svg: toSvg, html: toHtml };

/** The graph as the text of a file. */
export function formatGraph(graph: Graph, format: GraphFormat, options: FormatOptions): string {
  return format === "json" ? toJson(graph, options) : PICTURES[format](describeGraph(graph, options));
}

function toJson(graph: Graph, options: FormatOptions): string {
  const nodes = graph.nodes.map(({ id, kind, location }) => ({ id, kind, location: options.locate(location) }));
  const edges = graph.edges.map(({ from, to, cause, location }) => {
    return { from, to, cause, location: options.locate(location) };
  });
  return `${JSON.stringify({ nodes, edges }, undefined, 2)}\n`;
}
