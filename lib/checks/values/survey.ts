import { forEachHolder, forEachSite, type Holder, type Site } from "../../graph/index.js";
import type { Expression } from "../../model/expression.js";
import { distinctModules, type Module } from "../../model/module.js";
import { attributeName } from "../../model/resolve.js";
import { walk } from "../../model/walk.js";
import { isFileSourcePath } from "./configuration/providers.js";
import { readsFile } from "./evaluate/calls.js";

/** A declaration and those of its expressions that a rule could object to. */
export interface Suspect {
  readonly holder: Holder;
  readonly sites: readonly Site[];
  /** Only an index makes them suspect. */
  readonly indexOnly: boolean;
}

/** The suspects of each module that has any, or calls one that has. Nothing else is ever evaluated for its own sake. */
export type Survey = ReadonlyMap<Module, readonly Suspect[]>;

export function survey(root: Module): Survey {
  const modules = distinctModules(root);
  const anyEphemeral = modules.some(declaresEphemeral);
  const found = new Map(modules.map((module) => [module, suspectsIn(module, module === root, anyEphemeral)]));
  const wanted = new Map<Module, boolean>();
  const isWanted = (module: Module): boolean => {
    const answer =
      wanted.get(module) ??
      (!!found.get(module)?.length || module.calls.some((call) => call.module && isWanted(call.module)));
    wanted.set(module, answer);
    return answer;
  };
  return new Map([...found].filter(([module]) => isWanted(module)));
}

function declaresEphemeral({ variables, outputs, resources }: Module): boolean {
  return (
    [...variables, ...outputs].some(({ ephemeral }) => ephemeral) || resources.some(({ mode }) => mode === "ephemeral")
  );
}

function suspectsIn(module: Module, isRoot: boolean, anyEphemeral: boolean): Suspect[] {
  const suspects: Suspect[] = [];
  let indexed = false;
  let notable = false;
  const look = (node: Expression): void => {
    if (node.kind === "call") notable ||= readsFile(node);
    else if (node.kind === "reference" || node.kind === "access") {
      indexed ||= node.steps.some(({ kind }) => kind === "index");
      if (node.kind === "reference") notable ||= anyEphemeral || attributeName(node.steps[0]) === "applying";
    }
  };

  forEachHolder(module, (holder) => {
    let sites: Site[] | undefined;
    let indexOnly = true;
    forEachSite(holder, (site) => {
      const { role, value } = site;
      if (role === "depends_on" || role === "replace_triggered_by") return;
      if (role === "count" && value.kind === "number" && /^\d+$/.test(value.text)) return;
      indexed = false;
      notable =
        role === "count" || role === "for_each" || holder.kind === "import" || (isRoot && holder.kind === "output");
      notable ||= isFileSourcePath(holder, site);
      if (!notable && value.kind !== "string") walk(value, look);
      if (!notable && !indexed) return;
      sites ??= [];
      sites.push(site);
      indexOnly &&= !notable;
    });
    if (sites) suspects.push({ holder, sites, indexOnly });
  });
  return suspects;
}
