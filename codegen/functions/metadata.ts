import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { FunctionParameter, FunctionSignature } from "../../lib/model/functions.js";
import type { Engine } from "../../lib/model/module.js";
import { BUILTIN_PROVIDER_SOURCE } from "../../lib/model/schema.js";
import { ANY, type Type } from "../../lib/model/type.js";

/** Runs an engine in a folder and returns its standard output. */
export type RunEngine = (engine: Engine, directory: string, ...args: string[]) => string;

type JsonType = "string" | "number" | "bool" | "dynamic" | readonly ["list" | "set" | "map", JsonType];

interface JsonParameter {
  readonly name: string;
  readonly type: JsonType;
  readonly is_nullable?: boolean;
}

interface JsonSignature {
  readonly parameters?: readonly JsonParameter[];
  readonly variadic_parameter?: JsonParameter;
  readonly return_type: JsonType;
}

/** The functions of both engines, sorted by name. Parameters have the names that Terraform gives them. */
export function readSignatures(run: RunEngine): Map<string, FunctionSignature> {
  const signatures = readEngine(run, "terraform");
  for (const [name, signature] of readEngine(run, "tofu")) {
    const known = signatures.get(name);
    signatures.set(name, known ? combine(name, known, signature) : signature);
  }
  return new Map([...signatures].sort(([a], [b]) => (a < b ? -1 : 1)));
}

function readEngine(run: RunEngine, engine: Engine): Map<string, FunctionSignature> {
  const directory = mkdtempSync(join(tmpdir(), "tfsynth-functions-"));
  try {
    const configuration = { terraform: { required_providers: { terraform: { source: BUILTIN_PROVIDER_SOURCE } } } };
    writeFileSync(join(directory, "main.tf.json"), JSON.stringify(configuration));
    run(engine, directory, "init");
    const metadata = JSON.parse(run(engine, directory, "metadata", "functions", "-json"));
    const schemas = JSON.parse(run(engine, directory, "providers", "schema", "-json")).provider_schemas;

    const signatures = new Map<string, FunctionSignature>();
    for (const [name, json] of Object.entries<JsonSignature>(metadata.function_signatures)) {
      if (!name.includes("::")) signatures.set(name, toSignature(json, engine));
    }
    for (const [name, json] of Object.entries<JsonSignature>(schemas[BUILTIN_PROVIDER_SOURCE].functions)) {
      signatures.set(name, { ...toSignature(json, engine), inProvider: true });
    }
    return signatures;
  } finally {
    rmSync(directory, { recursive: true, force: true });
  }
}

function toSignature(json: JsonSignature, engine: Engine): FunctionSignature {
  return {
    parameters: (json.parameters ?? []).map(toParameter),
    ...(json.variadic_parameter && { variadic: toParameter(json.variadic_parameter) }),
    result: toType(json.return_type),
    engines: [engine],
  };
}

function toParameter({ name, type, is_nullable }: JsonParameter): FunctionParameter {
  return { name, type: toType(type), ...(is_nullable && { nullable: true }) };
}

function toType(json: JsonType): Type {
  if (typeof json === "string") return json === "dynamic" ? ANY : { kind: json };
  return { kind: json[0], element: toType(json[1]) };
}

function combine(name: string, first: FunctionSignature, second: FunctionSignature): FunctionSignature {
  const takes = ({ parameters, variadic }: FunctionSignature): unknown[] =>
    [...parameters, variadic].map((parameter) => [parameter?.type, parameter?.nullable]);
  if (!isDeepStrictEqual(takes(first), takes(second))) {
    throw new Error(`The engines disagree on the parameters of ${name}, which one signature cannot say.`);
  }
  const result = isDeepStrictEqual(first.result, second.result) ? first.result : ANY;
  return { ...first, result, engines: [...first.engines, ...second.engines] };
}
