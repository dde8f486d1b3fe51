/** Bounds far above real use. Past one, we report `limit` instead of running out of stack, memory or time. */
export const LIMITS = {
  /** Levels of an expression or of nested blocks. The front ends enforce it, so every pass may recurse on these. */
  nesting: 500,
  /** Levels of module calls. */
  moduleDepth: 100,
  /** Bytes in one configuration or template file. */
  fileBytes: 64 * 1024 * 1024,
  /** Nodes in the expressions of one TypeScript construct, each reuse counted again. */
  expressionNodes: 1_000_000,
  /** Nodes in one stack's graph. */
  graphNodes: 2_000_000,
  /** Edges in one stack's graph. */
  graphEdges: 10_000_000,
} as const;
