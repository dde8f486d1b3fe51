const CONSTRAINT = /^\s*(=|!=|>=?|<=?|~>)?\s*v?(\d+(?:\.\d+)*)\s*$/;

/** Whether `version` is certain to break one of the constraints. A pre-release on either side leaves that open. */
export function breaksConstraints(version: string, constraints: string): boolean {
  const actual = CONSTRAINT.exec(version)?.[2]?.split(".").map(Number);
  if (!actual) return false;
  return constraints.split(",").some((constraint) => {
    const [, operator = "=", digits] = CONSTRAINT.exec(constraint) ?? [];
    if (digits === undefined) return false;
    const wanted = digits.split(".").map(Number);
    const order = compare(actual, wanted);
    if (operator === "!=") return order === 0;
    if (operator === "~>") return order < 0 || wanted.slice(0, -1).some((part, index) => part !== actual[index]);
    return !operator.includes(order === 0 ? "=" : order < 0 ? "<" : ">");
  });
}

function compare(a: readonly number[], b: readonly number[]): number {
  for (let index = 0; index < Math.max(a.length, b.length); index++) {
    const difference = (a[index] ?? 0) - (b[index] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}
