/** A statement, the source file that it belongs in, and the statements that must run before it. */
export interface Homed {
  readonly home: string;
  readonly needs: readonly Homed[];
}

/**
 * Shares statements, which are in dependency order, among files that come in dependency order too. Terraform's files
 * may read each other, and JavaScript's may not: there, as few as it takes move on to the file of what they need.
 */
export function shareAmongFiles<T extends Homed>(statements: readonly T[]): Map<string, T[]> {
  const positions = new Map<Homed, number>(statements.map((statement, position) => [statement, position]));
  const waiting = new Map<string, T[]>();
  for (const statement of statements) {
    const others = waiting.get(statement.home);
    if (others) others.push(statement);
    else waiting.set(statement.home, [statement]);
  }
  const files = new Map<string, T[]>();
  const placed = new Set<Homed>();
  let displaced: T[] = [];

  const tryFile = (home: string): { home: string; fit: T[]; left: T[]; blockedBy: string[] } => {
    const candidates = [...displaced, ...(waiting.get(home) ?? [])];
    candidates.sort((a, b) => (positions.get(a) as number) - (positions.get(b) as number));
    const fit = new Set<Homed>();
    const blockers = new Map<Homed, string>();
    for (const statement of candidates) {
      const missing = statement.needs.find((need) => !placed.has(need) && !fit.has(need));
      if (missing) blockers.set(statement, blockers.get(missing) ?? missing.home);
      else fit.add(statement);
    }
    const left = candidates.filter((statement) => !fit.has(statement));
    const blockedBy = left.flatMap((statement) => (statement.home === home && blockers.get(statement)) || []);
    return { home, fit: [...fit] as T[], left, blockedBy };
  };

  while (waiting.size > 0) {
    // Follows what blocks a file, until one is free or the way runs in a circle.
    const tried = new Map<string, ReturnType<typeof tryFile>>();
    let home = waiting.keys().next().value;
    while (home !== undefined && !tried.has(home)) {
      const attempt = tryFile(home);
      tried.set(home, attempt);
      home = attempt.blockedBy[0];
    }
    const circle = [...tried.values()].slice(home === undefined ? -1 : [...tried.keys()].indexOf(home));
    const best = circle.reduce((a, b) => (b.blockedBy.length < a.blockedBy.length ? b : a));
    waiting.delete(best.home);
    for (const statement of best.fit) placed.add(statement);
    if (best.fit.length > 0) files.set(best.home, best.fit);
    displaced = best.left;
  }
  return files;
}
