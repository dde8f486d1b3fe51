import type { NodeKind } from "../../../graph/graph.js";

/** A graph as plain data, with all that a picture of it shows. Its parts name each other by position in these lists. */
export interface Drawing {
  readonly title: string;
  /** The root first, and callers before what they call. */
  readonly modules: readonly DrawnModule[];
  readonly nodes: readonly DrawnNode[];
  readonly edges: readonly DrawnEdge[];
  readonly cycles: readonly DrawnCycle[];
}

export const ROOT = 0;

export interface DrawnModule {
  /** The nodes that it declares, the two of each of its calls included. */
  readonly nodes: readonly number[];
  /** Absent for the root. */
  readonly call?: DrawnCall | undefined;
}

export interface DrawnCall {
  /** `module.a.module.b` */
  readonly address: string;
  /** `module.b` */
  readonly label: string;
  readonly caller: number;
  readonly expand: number;
  readonly close: number;
}

export interface Cited {
  /** `main.tf:3:5` */
  readonly where: string;
  /** The text of that line. */
  readonly source?: string | undefined;
}

export interface DrawnNode extends Cited {
  readonly id: string;
  readonly kind: NodeKind;
  /** Its id within its module. */
  readonly label: string;
  readonly module: number;
  /** For `expand` and `close`, the module that is called. */
  readonly called?: number | undefined;
  readonly cycle?: number | undefined;
}

export interface DrawnEdge extends Cited {
  readonly from: number;
  readonly to: number;
  readonly cause: string;
  /** It goes without saying: it follows from a module's box, or leads to a provider that waits for nothing. */
  readonly implied: boolean;
  readonly inCycle: boolean;
}

export interface DrawnCycle {
  readonly size: number;
  /** The edges of a shortest loop. */
  readonly loop: readonly number[];
}

/** The modules around a node, innermost first, without the root. */
export function modulesAround({ modules, nodes }: Drawing, node: number): number[] {
  const around: number[] = [];
  for (let module = nodes[node]?.module; module; module = modules[module]?.call?.caller) around.push(module);
  return around;
}
