import { item } from "../../graph/digraph.js";
import { type Drawing, type DrawnCall, ROOT } from "./picture/drawing.js";

/** How a format writes a node, and the lines around a module's box. */
interface Syntax {
  node(node: number): string;
  open(call: DrawnCall, module: number): readonly string[];
  readonly close: string;
}

/** The lines that declare every node, indented by module. A call's `expand` and `close` stand in its box. */
export function outline(drawing: Drawing, syntax: Syntax): string[] {
  const lines: string[] = [];
  const write = (module: number, indent: string): void => {
    for (const node of item(drawing.modules, module).nodes) {
      const { kind, called } = item(drawing.nodes, node);
      if (called === undefined) lines.push(indent + syntax.node(node));
      else if (kind === "expand") {
        const call = item(drawing.modules, called).call as DrawnCall;
        const inner = `${indent}  `;
        lines.push(...syntax.open(call, called).map((line, index) => (index === 0 ? indent : inner) + line));
        lines.push(inner + syntax.node(call.expand), inner + syntax.node(call.close));
        write(called, inner);
        lines.push(indent + syntax.close);
      }
    }
  };
  write(ROOT, "  ");
  return lines;
}
