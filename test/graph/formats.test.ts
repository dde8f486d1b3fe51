import { test } from "uvu";
import * as assert from "uvu/assert";
import { describeGraph } from "../../lib/emit/graph-formats/describe.js";
import { GRAPH_FORMATS } from "../../lib/emit/graph-formats/names.js";
import { arrange } from "../../lib/emit/graph-formats/picture/arrange.js";
import type { Drawing } from "../../lib/emit/graph-formats/picture/drawing.js";
import { tempDirectory } from "../support/files.js";
import { generateConfiguration, toHcl } from "../support/random-configuration/index.js";
import { analyze, drawn, edgeList, formatOptions, SITES } from "./support.js";

const { graph } = analyze(SITES);

test("JSON has the documented keys and nothing else", () => {
  const { nodes, edges, ...rest } = JSON.parse(drawn(SITES, "json"));
  assert.equal(rest, {});
  assert.equal(nodes[0], { id: "var.sites", kind: "variable", location: { file: "main.tf", line: 1, column: 1 } });
  assert.equal(
    edges.find(({ from }) => from === "module.bucket.var.oai"),
    {
      from: "module.bucket.var.oai",
      to: "module.cdn (close)",
      cause: "module.bucket.var.oai reads the whole of module.cdn, because its key, each.key, is computed",
      location: { file: "main.tf", line: 14, column: 14 },
    },
  );
  assert.equal(edgeList(edges), edgeList(graph.edges));
});

test("DOT has every node and edge, a cluster for each module, and the cycle in red", () => {
  const dot = drawn(SITES, "dot");
  const nodes = [...dot.matchAll(/^ +"([^"]+)" \[label/gm)].map(([, id]) => id);
  const edges = [...dot.matchAll(/^ +"([^"]+)" -> "([^"]+)"/gm)].map(([, from, to]) => ({ from, to }));
  assert.equal(nodes.sort(), graph.nodes.map(({ id }) => id).sort());
  assert.equal(edgeList(edges), edgeList(graph.edges));
  assert.match(dot, /subgraph "cluster_module.cdn" \{[^}]+"module.cdn.output.host" \[/);
  assert.match(dot, /"module.bucket.var.oai" -> "module.cdn \(close\)" .*#dc2626/);
  assert.not.match(dot, /"output.url" -> .*#dc2626/);
});

test("Mermaid has every node and edge, and styles those of the cycle", () => {
  const mermaid = drawn(SITES, "mermaid");
  const idOf = (number: string) => graph.nodes[Number(number)].id;
  const edges = [...mermaid.matchAll(/n(\d+) -\.?-> n(\d+)/g)].map(([, from, to]) => ({
    from: idOf(from),
    to: idOf(to),
  }));
  assert.is(mermaid.match(/^ +n\d+\(".*"\):::\w+$/gm)?.length, graph.nodes.length);
  assert.equal(edgeList(edges), edgeList(graph.edges));
  const red = edgeList(
    /linkStyle (\S+)/
      .exec(mermaid)?.[1]
      .split(",")
      .map((edge) => edges[Number(edge)]) ?? [],
  );
  assert.ok(red.includes("module.bucket.var.oai -> module.cdn (close)"));
  assert.not(red.some((edge) => edge.startsWith("output.url")));
});

test("names and paths cannot break out of DOT or Mermaid", () => {
  const directory = tempDirectory({ 'a"&amp;\\N.tf': "locals {\n  _x_ = local.end\n  end = 1\n}" });
  const dot = drawn(directory, "dot", 'a"\\\nb');
  assert.match(dot, 'digraph "a\\"\\\\\ufffdb" {');
  assert.match(dot, 'tooltip="a\\"&amp;amp;\\\\N.tf:2:3"');
  assert.match(drawn(directory, "mermaid"), 'n0("local.#95;x#95;")');
});

test("every format is the same each time, and takes an empty configuration", () => {
  const empty = tempDirectory({ "main.tf": "" });
  for (const format of GRAPH_FORMATS) {
    assert.is(drawn(SITES, format), drawn(SITES, format));
    assert.not.match(drawn(empty, format).replace(/<script>.*/s, ""), /NaN|undefined|Infinity/);
  }
});

/** Where a path of one `M` and relative commands ends. */
function endOf(path: string) {
  const end = { x: 0, y: 0 };
  for (const [, command, text] of path.matchAll(/([Mhvcq])([^Mhvcq]+)/g)) {
    const numbers = text.split(" ").map(Number);
    if (command !== "v") end.x += numbers.at(command === "h" ? -1 : -2) as number;
    if (command !== "h") end.y += numbers.at(-1) as number;
  }
  return end;
}

function checkGeometry(drawing: Drawing, open: Set<number>): void {
  const { boxes, lines, width, height } = arrange(drawing, open);
  const boxOf = (module: number) =>
    boxes.get(drawing.modules[module].call?.expand ?? -1) ?? { x: 0, y: 0, width, height };
  for (const [node, a] of boxes) {
    const { id, module } = drawing.nodes[node];
    const around = boxOf(module);
    const inside = a.x >= around.x && a.x + a.width <= around.x + around.width;
    assert.ok(inside && a.y >= around.y && a.y + a.height <= around.y + around.height, `${id} is in its module`);
    const overlaps = drawing.modules[module].nodes.filter((other) => {
      const b = boxes.get(other);
      return b && b.x < a.x + a.width && a.x < b.x + b.width && b.y < a.y + a.height && a.y < b.y + b.height;
    });
    assert.equal(overlaps, [node], `${id} has its place to itself`);
  }
  for (const { wire, path } of lines) {
    const { id, kind, called } = drawing.nodes[wire.waiter];
    const box = called === undefined ? boxes.get(wire.waiter) : boxOf(called);
    assert.equal(endOf(path), { x: box.x + (kind === "close" ? box.width : 0), y: box.y + 20 }, `a line ends at ${id}`);
  }
  if (open.size < drawing.modules.length) return;
  const shown = new Set(lines.flatMap(({ wire }) => wire.edges));
  assert.equal(
    drawing.edges.filter(({ implied }, edge) => !implied && !shown.has(edge)),
    [],
  );
}

function drawingOf(files: Record<string, string>): Drawing {
  const directory = tempDirectory(files);
  return describeGraph(analyze(directory).graph, formatOptions(directory, ""));
}

test("in pictures of random configurations no boxes overlap, and each line ends at its node", () => {
  for (let seed = 0; seed < 40; seed++) {
    const drawing = drawingOf(toHcl(generateConfiguration(seed)));
    const modules = [...drawing.modules.keys()];
    checkGeometry(drawing, new Set(modules));
    checkGeometry(drawing, new Set(modules.filter((module) => module % 2 === 0)));
  }
});

test("the same holds for a module that is too wide for the layout library", () => {
  const outputs = Array.from({ length: 300 }, (_, index) => `output "o${index}" { value = var.v }`);
  const drawing = drawingOf({
    "main.tf": 'module "m" {\n source = "./m"\n v = local.a\n}\nlocals { a = [module.m.o7, module.m.o250] }',
    "m/main.tf": `variable "v" {}\n${outputs.join("\n")}`,
  });
  checkGeometry(drawing, new Set([0, 1]));
});

test.run();
