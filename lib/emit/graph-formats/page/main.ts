import { item } from "../../../graph/digraph.js";
import type { Drawing, DrawnCall } from "../picture/drawing.js";
import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { Panel } from "./panel.js";
import { View } from "./view.js";

const drawing: Drawing = JSON.parse(byId("drawing").textContent ?? "");
const search = byId<HTMLInputElement>("search");
const view = new View(drawing, byId("picture"));
const camera = new Camera(byId("canvas"), byId("picture"), onClick);
const panel = new Panel(drawing, byId("panel"), { visitNode, visitCycle });

function onClick(target: Element): void {
  const { node, module, line } = target.closest<SVGElement>("#picture > *")?.dataset ?? {};
  if (node) selectNode(Number(node));
  else if (module) toggleModule(Number(module));
  else if (line) selectEdges(view.edgesOfLine(Number(line)));
  else showOverview();
}

function showOverview(): void {
  search.value = "";
  view.light(undefined);
  panel.showOverview();
}

function selectNode(node: number): void {
  const edgesAt = (end: "from" | "to"): number[] =>
    drawing.edges.flatMap((edge, index) => (edge[end] === node ? index : []));
  const [waitsFor, awaitedBy] = [edgesAt("from"), edgesAt("to")];
  const edges = waitsFor.concat(awaitedBy);
  view.light({ nodes: [node, ...endsOf(edges)], edges, selected: node });
  panel.showNode(node, waitsFor, awaitedBy);
}

function selectEdges(edges: readonly number[]): void {
  view.light({ nodes: endsOf(edges), edges });
  panel.showEdges(edges);
}

function visitNode(node: number): void {
  view.reveal([node]);
  selectNode(node);
  camera.visit(view.boxAround([node]));
}

function visitCycle(cycle: number): void {
  const { loop } = item(drawing.cycles, cycle);
  const nodes = endsOf(loop);
  view.reveal(nodes);
  view.light({ nodes, edges: loop });
  panel.showCycle(cycle);
  const { x, y, width, height } = view.boxAround(nodes);
  // The loop's lines run around its nodes.
  camera.fit({ x: x - 80, y: y - 80, width: width + 160, height: height + 160 }, view.whole);
}

function endsOf(edges: readonly number[]): number[] {
  return edges.map((edge) => item(drawing.edges, edge)).flatMap(({ from, to }) => [from, to]);
}

function toggleModule(module: number): void {
  const { expand } = item(drawing.modules, module).call as DrawnCall;
  const before = view.boxAround([expand]);
  view.toggle(module);
  camera.follow(before, view.boxAround([expand]));
}

function openOnly(modules: Iterable<number>): void {
  view.setOpen(modules);
  camera.fit(view.whole);
}

/** The nodes whose ids hold every word of the query. The shortest ids match most closely. */
function matches(): number[] {
  const words = search.value.toLowerCase().split(/\s+/);
  const found = drawing.nodes.flatMap(({ id }, node) =>
    words.every((word) => id.toLowerCase().includes(word)) ? node : [],
  );
  return found.sort((a, b) => item(drawing.nodes, a).id.length - item(drawing.nodes, b).id.length);
}

search.addEventListener("input", () => {
  if (search.value === "") return showOverview();
  const nodes = matches();
  view.light({ nodes, edges: [] });
  panel.showMatches(nodes);
});
search.addEventListener("keydown", ({ key }) => {
  const first = key === "Enter" && search.value !== "" ? matches()[0] : undefined;
  if (first !== undefined) visitNode(first);
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape") showOverview();
  if (event.key !== "/" || event.target === search) return;
  event.preventDefault();
  search.select();
});
byId("overview").addEventListener("click", showOverview);
byId("open-all").addEventListener("click", () => openOnly(drawing.modules.keys()));
byId("fold-all").addEventListener("click", () => openOnly([]));
byId("zoom-in").addEventListener("click", () => camera.zoom(1.4));
byId("zoom-out").addEventListener("click", () => camera.zoom(1 / 1.4));
byId("fit").addEventListener("click", () => camera.fit(view.whole));

if (drawing.cycles.length === 1) visitCycle(0);
else {
  showOverview();
  camera.fit(view.whole);
}
