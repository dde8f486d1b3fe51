export const GRAPH_FORMATS = ["json", "dot", "mermaid", "svg", "html"] as const;

export type GraphFormat = (typeof GRAPH_FORMATS)[number];
