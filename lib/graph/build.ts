import { error } from "../model/diagnostic.js";
import { LIMITS } from "../model/limits.js";
import type { Place } from "../model/location.js";
import type { Engine, Module } from "../model/module.js";
import { SynthError } from "../model/synth-error.js";
import { Graph, type Reason } from "./dependency-graph.js";
import { digraphOf, item } from "./digraph.js";
import { type Layout, layOut, positionOf } from "./layout.js";
import { type Wiring, wire } from "./links.js";
import { ProviderFinder } from "./providers.js";
import { type Scope, scopesOf } from "./scope.js";

const INSIDE: Reason = { kind: "inside" };
const CLOSE: Reason = { kind: "close" };
const VALIDATES: Reason = { kind: "validates" };
const OWN_DATA: Reason = { kind: "own-data" };

type AddEdge = (from: number, to: number, reason: Reason) => void;

/** The graph that `engine` builds for the module. Throws a `SynthError` if that is past `LIMITS`. */
export function buildGraph(root: Module, engine: Engine): Graph {
  const layouts = new Map<Module, Layout>();
  const rootLayout = layOut(root, layouts);
  if (rootLayout.size > LIMITS.graphNodes) throw tooLarge(rootLayout, LIMITS.graphNodes, "nodes");

  const wirings = new Map([...layouts.values()].map((layout) => [layout, wire(layout, engine)]));
  const wiringOf = (scope: Scope): Wiring => wirings.get(scope.layout) as Wiring;
  const scopes = scopesOf(rootLayout);
  const written = scopes.reduce((sum, scope) => sum + wiringOf(scope).links.length, 0);
  if (written > LIMITS.graphEdges) throw tooLarge(rootLayout, LIMITS.graphEdges, "edges");

  // The engine removes a provider configuration that nothing uses, along with its edges.
  const unused = new Set<number>();
  for (const { base, layout } of scopes) {
    for (const config of layout.module.providers) unused.add(base + positionOf(layout, config));
  }
  const sources: number[] = [];
  const targets: number[] = [];
  const reasons: Reason[] = [];
  const add: AddEdge = (from, to, reason) => {
    if (from === to || unused.has(from) || unused.has(to)) return;
    if (reasons.push(reason) > LIMITS.graphEdges) throw tooLarge(rootLayout, LIMITS.graphEdges, "edges");
    sources.push(from);
    targets.push(to);
  };

  const finder = new ProviderFinder(item(scopes, 0));
  const providers = scopes.map((scope) => wiringOf(scope).providerUses.map((use) => finder.find(scope, use)));
  for (const nodes of providers) for (const node of nodes) if (node !== undefined) unused.delete(node);

  // Where several edges join two nodes, the first explains them. So those that a reference makes come first.
  for (const [index, scope] of scopes.entries()) {
    const { links, providerUses } = wiringOf(scope);
    for (const link of links) add(scope.base + link.from, scope.base + link.to, link);
    item(providers, index).forEach((node, position) => {
      const use = item(providerUses, position);
      if (node !== undefined) add(scope.base + use.from, node, use);
    });
  }
  for (const scope of scopes) addStructure(scope, add);

  const { order, ...digraph } = digraphOf(rootLayout.size + finder.implied.length, sources, targets);
  return new Graph({ digraph, reasons, order, scopes, implied: finder.implied, unused });
}

/** The edges that follow from where a declaration stands, whatever it says. */
function addStructure({ layout, base, caller }: Scope, add: AddEdge): void {
  const checks = new Map(layout.module.checks.map((check) => [check.name, base + positionOf(layout, check)]));
  const expand = caller && caller.scope.base + positionOf(caller.scope.layout, caller.call);
  if (expand !== undefined) add(expand + 1, expand, CLOSE);

  layout.slots.forEach((slot, position) => {
    const node = base + position;
    if (slot.kind === "validation") add(node, node - 1, VALIDATES);
    const check = slot.kind === "data" && slot.declaration.check !== undefined && checks.get(slot.declaration.check);
    if (typeof check === "number") add(check, node, OWN_DATA);
    if (expand === undefined) return;
    if (slot.kind !== "close") add(node, expand, INSIDE);
    if (slot.kind !== "expand") add(expand + 1, node, CLOSE);
  });
}

function tooLarge(root: Layout, limit: number, what: string): SynthError {
  const message = `the dependency graph would have more than ${limit.toLocaleString("en-US")} ${what}`;
  const help =
    "every call of a module adds all that the module holds: use one call with count or for_each in place of many, " +
    "or split the configuration into several stacks";
  return new SynthError([error("limit", message, largestPart(root), { help })]);
}

function largestPart({ slots, children }: Layout): Place {
  let largest = { size: 0, location: item(slots, 0).declaration.location };
  for (const [{ location }, { layout }] of children) {
    if (layout.size > largest.size) largest = { size: layout.size, location };
  }
  return largest.location;
}
