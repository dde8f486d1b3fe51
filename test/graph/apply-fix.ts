import { relative } from "node:path";
import type { Graph } from "../../lib/graph/index.js";
import type { Diagnostic } from "../../lib/model/diagnostic.js";
import { printExpression } from "../../lib/model/print.js";

type Files = Record<string, string>;

/**
 * Does to HCL what one line of a report's help says, as a reader would. Gives nothing for advice that leaves the reader
 * more to work out: one example for several references, or a table with a gap.
 */
export function applyFix(files: Files, directory: string, graph: Graph, report: Diagnostic, help: string) {
  const hop = report.cycle?.[Number(/^in step (\d+),/.exec(help)?.[1]) - 1];
  const references = hop ? referencesBetween(graph, hop.from, hop.to) : [];
  if (references.length !== 1 || /, \.\.\.|such reads/.test(help)) return undefined;

  const written = printExpression(references[0]);
  const { file, line, column } = references[0].location;
  const path = relative(directory, file);
  const lines = files[path].split("\n");
  const [before, rest] = [lines[line - 1].slice(0, column - 1), lines[line - 1].slice(column - 1)];
  if (!rest.startsWith(written)) throw new Error(`${path}:${line}:${column} does not hold ${written}`);
  const after = rest.slice(written.length);

  const example = /as in (.+?)(;| or )/.exec(help)?.[1];
  const [, local, field] = /move local\.(\w+)\.(\w+) into/.exec(help) ?? [];
  if (example) lines[line - 1] = before + example + after;
  else if (field) lines[line - 1] = `${before}local.${local}_${field}${after}`;
  else lines[line - 1] = before + after.replace(/^, /, "");

  let text = lines.join("\n");
  if (field) {
    const { declaration } = graph.slotOf(graph.numberOf(hop.to));
    const { value } = declaration.value.entries.find(({ key }) => key.value === field);
    text = text.replaceAll(`local.${local}.${field}`, `local.${local}_${field}`);
    text += `\nlocals {\n  ${local}_${field} = ${printExpression(value)}\n}\n`;
  }
  return { ...files, [path]: text };
}

function referencesBetween(graph: Graph, from: string, to: string) {
  const { sources, targets } = graph.digraph;
  return [...targets.keys()]
    .filter((edge) => sources[edge] === graph.numberOf(from) && targets[edge] === graph.numberOf(to))
    .map((edge) => graph.reasonFor(edge).reference);
}
