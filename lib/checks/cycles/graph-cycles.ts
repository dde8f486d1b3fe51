import { describeEdge, subjectOf } from "../../graph/causes.js";
import { item } from "../../graph/digraph.js";
import type { Graph } from "../../graph/index.js";
import type { Scope } from "../../graph/scope.js";
import { type Tangle, tanglesOf } from "../../graph/tangle.js";
import { type Diagnostic, error, warning } from "../../model/diagnostic.js";
import type { CheckContext } from "../check.js";
import { tangleThroughCheckData } from "./check-data.js";
import { suggestFixes } from "./fixes/index.js";
import { closeLoop, listOf } from "./wording.js";

/** One report for each strongly connected component. */
export function checkGraphCycles({ graph, report }: CheckContext): void {
  const tangles = tanglesOf(graph);
  const whenChanging = tangleThroughCheckData(graph);
  const alone = tangles.length + (whenChanging ? 1 : 0) === 1;
  for (const tangle of tangles) report(cycleError(graph, tangle, alone));
  if (whenChanging) report(checkDataWarning(graph, whenChanging, alone));
}

function cycleError(graph: Graph, tangle: Tangle, alone: boolean): Diagnostic {
  const hops = tangle.loop.map(({ edge }) => describeEdge(graph, edge as number));
  const parties = partiesTo(graph, tangle);
  const message = parties.length === 1 ? `${parties[0]} waits for itself` : `${listOf(parties)} wait for each other`;
  return error("cycle", message, item(hops, 0).location, {
    cycle: closeLoop(hops),
    help: suggestFixes({ graph, tangle, alone }),
  });
}

function checkDataWarning(graph: Graph, tangle: Tangle, alone: boolean): Diagnostic {
  const resource = graph.idOf(item(tangle.loop, 0).from);
  const dataNode = item(tangle.loop, tangle.loop.length - 1).from;
  const data = graph.idOf(dataNode);
  const hops = tangle.loop.slice(0, -1).map(({ edge }) => describeEdge(graph, edge as number));
  hops.push({
    from: data,
    to: resource,
    cause: `${data} stands in a check, so it is read only after ${resource} has changed`,
    location: graph.slotOf(dataNode).declaration.location,
  });
  const message = `${resource} and ${data} wait for each other in any run that creates or changes ${resource}`;
  return warning("cycle", message, item(hops, 0).location, {
    cycle: closeLoop(hops),
    help: suggestFixes({ graph, tangle, alone }),
  });
}

/** Who takes part in the loop, as seen from the innermost module that holds all of it. */
function partiesTo(graph: Graph, { loop }: Tangle): string[] {
  const viewpoint = loop.map(({ from }) => graph.scopeOf(from)).reduce(commonScope);
  const parties = loop.map(({ from }) => {
    let scope = graph.scopeOf(from);
    if (scope === viewpoint) return subjectOf(graph, from);
    while (scope.caller && scope.caller.scope !== viewpoint) scope = scope.caller.scope;
    return scope.prefix.slice(0, -1);
  });
  return [...new Set(parties)];
}

function commonScope(a: Scope, b: Scope): Scope {
  let common = a;
  while (common.caller && !b.prefix.startsWith(common.prefix)) common = common.caller.scope;
  return common;
}
