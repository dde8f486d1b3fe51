import { Graph, layout } from "@dagrejs/dagre";
import { item } from "../../../graph/digraph.js";
import { LANE_GAP, largest, ROW_GAP } from "./geometry.js";

/** Two boxes, of which the first belongs further left. */
export type Pair = readonly [left: number, right: number];

/** Where boxes go. Lines that pass a column have a lane in it. */
export interface Columns {
  readonly places: readonly { readonly column: number; readonly y: number }[];
  /** For each pair, the height of its line in each column between the two. Empty where the line takes the direct way. */
  readonly lanes: readonly (readonly number[])[];
}

/** Dagre's time grows quickly with the number of boxes and lanes, and it makes a column as tall as it has to. */
const MOST_FOR_BEST_RANKS = 150;
const MOST_BOXES_AND_LANES = 2500;
const MOST_IN_A_COLUMN = 80;

const solved = new Map<string, Columns>();

/** Lays out connected boxes. They are numbered so that the left one of each pair comes first. */
export function placeInColumns(heights: readonly number[], pairs: readonly Pair[]): Columns {
  const key = JSON.stringify([heights, pairs]);
  let columns = solved.get(key);
  if (!columns) {
    const lefts = heights.map((): number[] => []);
    for (const [left, right] of pairs) item(lefts, right).push(left);
    const depths = depthsOf(lefts, pairs);
    const layers = Array.from({ length: largest(depths) + 1 }, (): number[] => []);
    for (const [box, depth] of depths.entries()) item(layers, depth).push(box);

    const work = pairs.reduce((sum, [left, right]) => sum + item(depths, right) - item(depths, left), heights.length);
    const suitsDagre = work <= MOST_BOXES_AND_LANES && layers.every(({ length }) => length <= MOST_IN_A_COLUMN);
    columns =
      suitsDagre && pairs.length > 0
        ? withDagre(heights, pairs)
        : { places: stack(heights, layers, lefts), lanes: pairs.map(() => []) };
    solved.set(key, columns);
  }
  return columns;
}

/** Each box goes as far left as it can, except that one with nothing to its left moves up to its nearest neighbour. */
function depthsOf(lefts: readonly number[][], pairs: readonly Pair[]): number[] {
  const depths: number[] = [];
  for (const boxes of lefts) depths.push(largest(boxes.map((box) => item(depths, box) + 1)));
  const moved = new Map<number, number>();
  for (const [left, right] of pairs) {
    if (depths[left] === 0) moved.set(left, Math.min(moved.get(left) ?? Infinity, item(depths, right) - 1));
  }
  return depths.map((depth, box) => moved.get(box) ?? depth);
}

function withDagre(heights: readonly number[], pairs: readonly Pair[]): Columns {
  const graph = new Graph({ multigraph: true });
  const ranker = heights.length > MOST_FOR_BEST_RANKS ? "tight-tree" : "network-simplex";
  graph.setGraph({ rankdir: "LR", ranker, nodesep: ROW_GAP, edgesep: LANE_GAP, ranksep: 2 });
  // Without widths, a column's number follows from its x.
  const boxes = heights.map((height) => ({ width: 2, height, x: 0, y: 0 }));
  const lines = pairs.map(() => ({ points: [] as { y: number }[] }));
  for (const [index, box] of boxes.entries()) graph.setNode(`${index}`, box);
  for (const [index, [left, right]] of pairs.entries()) graph.setEdge(`${left}`, `${right}`, lines[index], `${index}`);
  layout(graph, { useDynamic: false });
  return {
    places: boxes.map(({ x, y, height }) => ({ column: Math.floor(x / 4), y: Math.round(y - height / 2) })),
    // A line has a point at each end, in each gap, and in each column that it passes.
    lanes: lines.map(({ points }) => points.slice(1, -1).flatMap(({ y }, index) => (index % 2 ? Math.round(y) : []))),
  };
}

/** Puts each box near those to its left, and breaks a tall layer into several columns. Takes linear time. */
function stack(heights: readonly number[], layers: readonly number[][], lefts: readonly number[][]): Columns["places"] {
  const total = heights.reduce((sum, height) => sum + height + ROW_GAP, 0);
  const tallest = Math.max(1200, Math.sqrt(total * 200));
  const places = heights.map(() => ({ column: 0, y: 0 }));
  const pull = (box: number): number => {
    const boxes = item(lefts, box);
    return boxes.reduce((sum, left) => sum + item(places, left).y, 0) / (boxes.length || 1);
  };
  let column = 0;
  for (const layer of layers) {
    let y = 0;
    for (const { box } of layer.map((box) => ({ box, pull: pull(box) })).sort((a, b) => a.pull - b.pull)) {
      if (y > tallest) [column, y] = [column + 1, 0];
      places[box] = { column, y };
      y += item(heights, box) + ROW_GAP;
    }
    column++;
  }
  return places;
}
