/** That a statement reads another. `cost` says how unwelcome a `forward` in its place is; `Infinity` rules one out. */
export interface Need<T> {
  readonly target: T;
  readonly cost: number;
}

interface Visit<T> {
  readonly item: T;
  readonly needs: readonly Need<T>[];
  next: number;
}

/** `items` in their order, except that each comes after what it needs. Of a loop, the cheapest need stays unmet. */
export function dependencyOrder<T>(items: readonly T[], needsOf: (item: T) => readonly Need<T>[]): T[] {
  const ordered = new Set<T>();
  const unmet = new Set<Need<T>>();
  const path: Visit<T>[] = [];
  const depths = new Map<T, number>();
  const enter = (item: T): void => void depths.set(item, path.push({ item, needs: needsOf(item), next: 0 }) - 1);
  const lastNeed = ({ needs, next }: Visit<T>): Need<T> => needs[next - 1] as Need<T>;

  for (const item of items) {
    if (!ordered.has(item)) enter(item);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const need = visit.needs[visit.next++];
      if (!need) {
        ordered.add(visit.item);
        depths.delete(visit.item);
        path.pop();
      } else if (ordered.has(need.target) || unmet.has(need)) continue;
      else if (!depths.has(need.target)) enter(need.target);
      else {
        const loop = path.slice(depths.get(need.target));
        const cheapest = loop.reduce((best, other) => (lastNeed(other).cost < lastNeed(best).cost ? other : best));
        unmet.add(lastNeed(cheapest));
        for (const left of path.splice((depths.get(cheapest.item) as number) + 1)) depths.delete(left.item);
      }
    }
  }
  return [...ordered];
}
