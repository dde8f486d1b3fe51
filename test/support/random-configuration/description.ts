/** A configuration in the abstract. Every value in it is a string, so that anything may read anything. */
export interface Configuration {
  readonly seed: number;
  /** What every name in the root starts with, so that several configurations can share a folder. */
  readonly prefix: string;
  readonly root: ModuleSpec;
  /** The modules that are called, each after those that it calls. */
  readonly modules: readonly ModuleSpec[];
}

export interface ModuleSpec {
  readonly name: string;
  /** It declares `tls.extra`, which each call must pass. */
  readonly takesProvider: boolean;
  readonly providers: ProviderSpec[];
  readonly variables: VariableSpec[];
  readonly locals: LocalSpec[];
  readonly resources: ResourceSpec[];
  readonly calls: CallSpec[];
  readonly outputs: OutputSpec[];
  readonly checks: CheckSpec[];
  readonly imports: ImportSpec[];
}

/** Something that can be read or depended on. */
export type Readable = VariableSpec | LocalSpec | ResourceSpec | CallSpec;

/** A form that does not apply to its target stands for the plainest one. */
export interface Read {
  readonly target: Readable;
  readonly form: "plain" | "computed-key" | "splat" | "whole" | "instance" | "loop";
  /** Of a call, the output; of a local with fields, the field. */
  readonly part: string;
}

/** A string made from some reads. */
export interface Formula {
  readonly shape: "join" | "template" | "conditional" | "loop" | "object-key" | "try";
  readonly reads: readonly Read[];
}

/** An entry of `depends_on`. */
export interface Dependency {
  readonly target: Readable;
  readonly output?: string | undefined;
}

/** Index 0, or the key "a", always exists. */
export interface Repetition {
  readonly kind: "count" | "for_each";
  readonly formula: Formula;
}

/** A configuration of the `tls` provider. */
export interface ProviderSpec {
  readonly alias: string | undefined;
  readonly setting: Formula;
}

/** Each has a default. */
export interface VariableSpec {
  readonly kind: "variable";
  readonly name: string;
  validation?: ConditionSpec | undefined;
}

export interface LocalSpec {
  readonly kind: "local";
  readonly name: string;
  /** With fields, it is an object with `left` and `right`. */
  readonly hasFields: boolean;
  values: readonly Formula[];
}

export interface ConditionSpec {
  readonly test: Formula;
  readonly message: Formula;
}

export interface ResourceSpec {
  readonly kind: "resource";
  readonly name: string;
  readonly type: "terraform_data" | "data.terraform_remote_state" | "tls_private_key" | "ephemeral.tls_private_key";
  /** The alias of its `tls` configuration. */
  readonly provider: string | undefined;
  input: Formula;
  repetition?: Repetition | undefined;
  dependsOn: readonly Dependency[];
  precondition?: ConditionSpec | undefined;
  postcondition?: ConditionSpec | undefined;
  replaceTriggeredBy?: ResourceSpec | undefined;
  provisioner?: Formula | undefined;
  connection?: Formula | undefined;
}

export interface CallSpec {
  readonly kind: "call";
  readonly name: string;
  readonly module: ModuleSpec;
  /** The caller's aliases for the module's own; `undefined` is the default configuration. */
  readonly providers: readonly { readonly inner: string | undefined; readonly outer: string | undefined }[];
  arguments: readonly { readonly name: string; readonly value: Formula }[];
  repetition?: Repetition | undefined;
  dependsOn: readonly Dependency[];
}

export interface OutputSpec {
  readonly name: string;
  readonly value: Formula;
  readonly dependsOn: readonly Dependency[];
  readonly precondition?: ConditionSpec | undefined;
}

export interface CheckSpec {
  readonly name: string;
  readonly assertion: ConditionSpec;
  /** The input of a data source of its own, which has the check's name. */
  readonly data?: Formula | undefined;
}

export interface ImportSpec {
  /** The calls that lead to the resource. */
  readonly path: readonly CallSpec[];
  readonly resource: ResourceSpec;
  readonly id: Formula;
}
