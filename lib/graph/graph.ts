import type { Edge } from "../model/diagnostic.js";
import type { Place } from "../model/location.js";

export type NodeKind =
  | "resource"
  | "data"
  | "ephemeral"
  | "variable"
  | "validation"
  | "local"
  | "output"
  | "provider"
  | "check"
  | "expand"
  | "close";

/** A node of the dependency graph. Its `id` is Terraform's address for it. */
export interface GraphNode {
  readonly id: string;
  readonly kind: NodeKind;
  readonly location: Place;
}

/** A dependency graph as plain data. */
export interface GraphData {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly Edge[];
}
