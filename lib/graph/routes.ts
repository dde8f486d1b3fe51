import { type Digraph, item } from "./digraph.js";

/** The very shortest cycle takes a search from every node. After this many steps we settle for the shortest so far. */
const MOST_STEPS = 10_000_000;

/** The edges of a shortest path of at least one edge, so that `from` and `to` may be the same node. */
export function shortestRoute(digraph: Digraph, from: number, to: number): number[] | undefined {
  return new Search(digraph).route(from, to, 0, Number.POSITIVE_INFINITY);
}

/** The edges of a shortest cycle in a strongly connected graph, starting at its lowest node. */
export function shortestCycle(digraph: Digraph): number[] {
  const search = new Search(digraph);
  let best = search.route(0, 0, 0, Number.POSITIVE_INFINITY) as number[];
  if (digraph.targets.length === digraph.size) return best;
  // Short searches are cheap, so they come first. `ruledOut` is a length up to which there is no cycle.
  for (let ruledOut = 1; best.length > ruledOut + 1; ruledOut *= 2) {
    for (let node = 1; node < digraph.size && best.length > ruledOut + 1; node++) {
      if (search.steps > MOST_STEPS) return best;
      best = search.route(node, node, node, Math.min(2 * ruledOut, best.length - 1)) ?? best;
    }
  }
  return best;
}

/** Breadth-first searches that share their memory, so that each costs only what it visits. */
class Search {
  steps = 0;
  readonly #digraph: Digraph;
  readonly #seenIn: Int32Array;
  readonly #arrivedBy: Int32Array;
  #round = 0;

  constructor(digraph: Digraph) {
    this.#digraph = digraph;
    this.#seenIn = new Int32Array(digraph.size);
    this.#arrivedBy = new Int32Array(digraph.size);
  }

  /** A shortest route of at most `longest` edges that passes no node below `lowest`. */
  route(from: number, to: number, lowest: number, longest: number): number[] | undefined {
    const { starts, targets } = this.#digraph;
    const round = ++this.#round;
    this.#seenIn[from] = round;
    const queue = [from];
    for (let length = 1, next = 0; length <= longest && next < queue.length; length++) {
      for (const levelEnd = queue.length; next < levelEnd; next++) {
        const node = item(queue, next);
        for (let edge = item(starts, node); edge < item(starts, node + 1); edge++, this.steps++) {
          const target = item(targets, edge);
          if (target === to) return this.#traceBack(edge, from);
          if (target < lowest || this.#seenIn[target] === round) continue;
          this.#seenIn[target] = round;
          this.#arrivedBy[target] = edge;
          queue.push(target);
        }
      }
    }
    return undefined;
  }

  #traceBack(last: number, from: number): number[] {
    const { sources } = this.#digraph;
    const route = [last];
    for (let at = item(sources, last); at !== from; at = item(sources, item(this.#arrivedBy, at))) {
      route.push(item(this.#arrivedBy, at));
    }
    return route.reverse();
  }
}
