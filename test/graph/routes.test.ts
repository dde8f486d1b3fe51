import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { cyclicComponents, digraphOf } from "../../lib/graph/digraph.js";
import { shortestCycle, shortestRoute } from "../../lib/graph/routes.js";

const SIZE = 14;
const node = fc.nat(SIZE - 1);
const edges = fc.array(
  fc.tuple(node, node).filter(([from, to]) => from !== to),
  { maxLength: 20 },
);
const nodes = [...Array(SIZE).keys()];
const digraph = (pairs: number[][]) =>
  digraphOf(
    SIZE,
    pairs.map(([from]) => from),
    pairs.map(([, to]) => to),
  );

/** By Floyd and Warshall's algorithm, for paths of at least one edge. */
function distances(pairs: number[][]): number[][] {
  const table = nodes.map(() => nodes.map(() => Infinity));
  for (const [from, to] of pairs) table[from][to] = 1;
  for (const via of nodes) {
    for (const a of nodes) for (const b of nodes) table[a][b] = Math.min(table[a][b], table[a][via] + table[via][b]);
  }
  return table;
}

test("components and routes agree with a table of all distances", () => {
  const property = fc.property(edges, node, node, (pairs, from, to) => {
    const table = distances(pairs);
    assert.is(shortestRoute(digraph(pairs), from, to)?.length ?? Infinity, table[from][to]);
    const component = cyclicComponents(digraph(pairs)).find((members) => members.includes(from)) ?? [];
    assert.equal(
      component.sort((a, b) => a - b),
      nodes.filter((other) => table[from][other] + table[other][from] < Infinity),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("the cycle that is found is a cycle, and none is shorter", () => {
  const ring = nodes.map((from) => [from, (from + 1) % SIZE]);
  const property = fc.property(edges, (chords) => {
    const table = distances([...ring, ...chords]);
    const graph = digraph([...ring, ...chords]);
    const cycle = shortestCycle(graph);
    assert.is(cycle.length, Math.min(...nodes.map((each) => table[each][each])));
    assert.ok(cycle.every((edge, step) => graph.targets[edge] === graph.sources[cycle[(step + 1) % cycle.length]]));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.run();
