import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Project, ts } from "ts-morph";
import type { SlotRange, Slots } from "./code/slots.js";
import type { WrittenFile } from "./layout/source-files.js";

/** A project in which `tfsynth` is this very package, since the user has yet to install it. */
export function createProject(): Project {
  const library = dirname(createRequire(import.meta.url).resolve("tfsynth/package.json"));
  const types = (entry: string): string[] => [join(library, "dist", "types", "lib", `${entry}.d.ts`)];
  return new Project({
    compilerOptions: {
      target: ts.ScriptTarget.ES2022,
      lib: ["lib.es2022.d.ts"],
      module: ts.ModuleKind.Preserve,
      types: [],
      paths: { tfsynth: types("index"), "tfsynth/bindings": types("bindings") },
      strict: true,
      noUncheckedIndexedAccess: true,
      exactOptionalPropertyTypes: true,
      skipLibCheck: true,
      noEmit: true,
    },
    skipFileDependencyResolution: true,
  });
}

export function typeErrors(project: Project, { source }: WrittenFile): readonly ts.Diagnostic[] {
  const program = project.getProgram().compilerObject;
  const file = program.getSourceFile(source.getFilePath());
  return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
}

/**
 * Moves on the slots that the compiler has refused, and says whether there were any. One fault causes others, so only
 * those of the most basic kind are mended at a time: steps and what loops go over, then values whose own type is wrong, then the rest.
 */
export function mendSlots(errors: ReadonlyMap<WrittenFile, readonly ts.Diagnostic[]>, slots: Slots): boolean {
  const [steps, values, others] = [new Set<number>(), new Set<number>(), new Set<number>()] as const;
  for (const [file, diagnostics] of errors) {
    for (const { start = 0, length = 0 } of diagnostics) {
      const isTrial = file.source.getFullText().startsWith("satisfies Input<", start);
      const { ranges, isExact } = suspects(file, start, start + length, slots);
      for (const { id } of ranges.filter((range) => slots.canEscalate(range.id))) {
        if (isTrial) values.add(id);
        else (isExact && slots.kindOf(id) !== "value" ? steps : others).add(id);
      }
    }
  }
  const chosen = [steps, values, others].find(({ size }) => size > 0) ?? [];
  for (const id of chosen) slots.escalate(id);
  return steps.size + values.size + others.size > 0;
}

interface Suspects {
  readonly ranges: readonly SlotRange[];
  readonly isExact: boolean;
}

/** The slot at which an error is, or else the outermost ones in the argument or member that it is about. */
function suspects(file: WrittenFile, start: number, end: number, slots: Slots): Suspects {
  const member = memberNamedAt(file.source.compilerNode, start);
  const within = file.ranges.filter((range) => range.start >= start && range.end <= (member?.end ?? end));
  const inside = outermost(within.filter(({ id }) => slots.kindOf(id) !== "step"));
  const [first] = inside;
  if (first) return { ranges: inside, isExact: first.start === start && first.end === end };
  const around = file.ranges.findLast((range) => range.start <= start && range.end >= end && !within.includes(range));
  return { ranges: around ? [around] : [], isExact: true };
}

function outermost(ranges: readonly SlotRange[]): SlotRange[] {
  const found: SlotRange[] = [];
  for (const range of ranges) if (range.start >= (found.at(-1)?.end ?? 0)) found.push(range);
  return found;
}

function memberNamedAt(source: ts.SourceFile, position: number): ts.Node | undefined {
  const search = (node: ts.Node): ts.Node | undefined => {
    if (position < node.pos || position >= node.end) return undefined;
    return ts.isPropertyAssignment(node) && node.getStart(source) === position ? node : ts.forEachChild(node, search);
  };
  return search(source);
}
