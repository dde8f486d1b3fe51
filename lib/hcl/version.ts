const CONSTRAINT = /^(=|!=|>=?|<=?|~>)?\s*v?(\d+(?:\.\d+)*)([-+~A-Za-z][-+~.\w]*)?$/;

function parse(text: string): { operator: string; parts: number[]; final: boolean } | undefined {
  const [, operator = "=", digits, suffix] = CONSTRAINT.exec(text.trim()) ?? [];
  return digits === undefined ? undefined : { operator, parts: digits.split(".").map(Number), final: !suffix };
}

export function areConstraints(text: string): boolean {
  return text.split(",").every(parse);
}

/** Whether `version` is certain to break one of the constraints. A pre-release on either side leaves that open. */
export function breaksConstraints(version: string, constraints: string): boolean {
  const installed = parse(version);
  if (!installed?.final) return false;
  const actual = installed.parts;
  return constraints.split(",").some((text) => {
    const constraint = parse(text);
    if (!constraint?.final) return false;
    const { operator, parts: wanted } = constraint;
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
