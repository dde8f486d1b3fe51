import { readFileSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { error } from "../model/diagnostic.js";
import type { Place } from "../model/location.js";
import { SynthError } from "../model/synth-error.js";
import type { CompileSettings } from "./compilation.js";
import { findProjectRoot } from "./project-root.js";

type ProjectFile = Partial<Pick<CompileSettings, "engine" | "modules">> & { readonly out?: string };

/** The settings for an app that runs without the command: those of the project in which `site` lies. */
export function settingsFor(site: Place, outdir: string | undefined): CompileSettings {
  const root = findProjectRoot(isAbsolute(site.file) ? dirname(site.file) : process.cwd());
  const project = readProjectFile(join(root, "synth.json"));
  return {
    root,
    outdir: resolve(root, outdir ?? project?.out ?? "synth.out"),
    engine: project?.engine ?? "terraform",
    format: "json",
    modules: project && (project.modules ?? {}),
  };
}

function readProjectFile(file: string): ProjectFile | undefined {
  try {
    const { out, engine, modules } = JSON.parse(readFileSync(file, "utf8").replace(/^\ufeff/, ""));
    if (typeof (out ?? "") !== "string" || ![undefined, "terraform", "tofu"].includes(engine)) {
      throw new Error("its out or engine is not valid");
    }
    return { out, engine, modules };
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    const message = `synth.json cannot be used: ${(cause as Error).message}`;
    throw new SynthError([
      error("project", message, { file, line: 1, column: 1 }, { help: "`synth check` shows where" }),
    ]);
  }
}
