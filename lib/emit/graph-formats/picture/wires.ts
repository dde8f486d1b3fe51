import { item } from "../../../graph/digraph.js";
import { type Drawing, modulesAround, ROOT } from "./drawing.js";

/** A line in the picture. It runs from what is awaited to what waits, and stands for all edges between the two. */
export interface Wire {
  readonly awaited: number;
  readonly waiter: number;
  readonly edges: number[];
  readonly legs: readonly Leg[];
}

/** Where a line meets one of the boxes that stand directly in a module. */
export interface Port {
  /** The node of that box. A module's box goes by its `expand`. */
  readonly box: number;
  /** The node at which the line ends: that of the box, or one inside it. */
  readonly end: number;
}

/** The stretch of a line within one module. Without `from` it comes in at the left; without `to` it leaves at the right. */
export interface Leg {
  readonly module: number;
  readonly from: Port | undefined;
  readonly to: Port | undefined;
}

/** The lines to draw while the modules in `open` show their contents. Lines to one node share the legs that they can. */
export function wiresOf(drawing: Drawing, open: ReadonlySet<number>): Wire[] {
  const { modules, nodes, edges, cycles } = drawing;
  const onLoops = new Set(cycles.flatMap(({ loop }) => loop));
  const legs = new Map<string, Leg>();
  const leg = (module: number, from: Port | undefined, to: Port | undefined): Leg => {
    const key = `${module} ${from?.end} ${to?.end}`;
    if (!legs.has(key)) legs.set(key, { module, from, to });
    return legs.get(key) as Leg;
  };
  /** The ports of a node in each module around it, from the root inwards. */
  const portsOf = (end: number): { module: number; port: Port }[] => {
    const around = [ROOT, ...modulesAround(drawing, end).reverse()];
    return around.map((module, depth) => {
      const inner = around[depth + 1] ?? item(nodes, end).called;
      return { module, port: { box: modules[inner ?? ROOT]?.call?.expand ?? end, end } };
    });
  };

  const wires = new Map<string, Wire>();
  for (const [edge, { from, to, implied }] of edges.entries()) {
    if (implied && !onLoops.has(edge)) continue;
    const awaited = standIn(drawing, open, to, "close");
    const waiter = standIn(drawing, open, from, "expand");
    const key = `${awaited} ${waiter}`;
    if (wires.get(key)?.edges.push(edge)) continue;

    const [outwards, inwards] = [portsOf(awaited), portsOf(waiter)];
    let shared = 0;
    while (outwards[shared + 1] && outwards[shared + 1]?.module === inwards[shared + 1]?.module) shared++;
    const [start, finish] = [item(outwards, shared), item(inwards, shared)];
    const withinBox = start.port.box === finish.port.box;
    // Between the two dots of one module there is only its title bar.
    if (withinBox && awaited === start.port.box && item(nodes, waiter).called === item(nodes, awaited).called) continue;
    if (withinBox && !open.has(item(nodes, start.port.box).called ?? ROOT)) continue;
    const leaving = outwards.slice(shared + 1).map(({ module, port }) => leg(module, port, undefined));
    const entering = inwards.slice(shared + 1).map(({ module, port }) => leg(module, undefined, port));
    const all = [...leaving.reverse(), leg(start.module, start.port, finish.port), ...entering];
    wires.set(key, { awaited, waiter, edges: [edge], legs: all });
  }
  return [...wires.values()];
}

/** Whether a leg leads from a module's `expand` into that same module, and so has no need to go around its box. */
export function startsAtLeft({ from, to }: Leg): boolean {
  return from !== undefined && from.end === from.box && to?.box === from.box && to.end !== to.box;
}

/** The node itself, or one side of the outermost folded module that hides it. */
export function standIn(drawing: Drawing, open: ReadonlySet<number>, node: number, side: "expand" | "close"): number {
  const folded = modulesAround(drawing, node).findLast((module) => !open.has(module));
  return drawing.modules[folded ?? ROOT]?.call?.[side] ?? node;
}
