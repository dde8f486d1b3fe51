/** A callback's parameter, which is written only if it is read. */
export interface Parameter {
  readonly name: string;
  used?: boolean;
}

export function use(parameter: Parameter): string {
  parameter.used = true;
  return parameter.name;
}

/** A parameter list that ends with the last one that was read. */
export function parametersCode(...parameters: readonly Parameter[]): string {
  const needed = parameters.slice(0, parameters.findLastIndex(({ used }) => used) + 1);
  return needed.map(({ name, used }) => (used ? name : `_${name}`)).join(", ");
}
