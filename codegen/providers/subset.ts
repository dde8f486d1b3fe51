import type { ResourceMode } from "../../lib/model/schema.js";
import type { StoredMember, StoredSchema, StoredType } from "../../lib/model/stored-schema.js";

/** `whole` with only the types that `keep` accepts, and the rows that those need. */
export function subsetOf(whole: StoredSchema, keep: (mode: ResourceMode, type: string) => boolean): StoredSchema {
  const bodies: (readonly number[])[] = [];
  const members: StoredMember[] = [];

  const copyType = (type: StoredType): StoredType => {
    if (typeof type !== "object") return typeof type === "number" ? copyBody(type) : type;
    return type[0] === "tuple" ? ["tuple", type[1].map(copyType)] : [type[0], copyType(type[1])];
  };
  const copyBody = copier(whole.bodies, bodies, (body) => body.map(copyMember));
  const copyMember = copier(whole.members, members, (member): StoredMember => {
    if (member.length === 3) return [member[0], member[1], copyType(member[2])];
    const nested = [member[0], member[1], member[2], copyBody(member[3])] as const;
    return member.length === 4 ? nested : [...nested, member[4]];
  });
  const copyMode = (mode: ResourceMode): [string, number][] =>
    whole[mode].filter(([type]) => keep(mode, type)).map(([type, body]) => [type, copyBody(body)]);

  return {
    provider: copyBody(whole.provider),
    managed: copyMode("managed"),
    data: copyMode("data"),
    ephemeral: copyMode("ephemeral"),
    bodies,
    members,
  };
}

/** Copies each row once, and gives its new index. */
function copier<Row>(from: readonly Row[], to: Row[], copy: (row: Row) => Row): (index: number) => number {
  const moved = new Map<number, number>();
  return (index) => {
    if (!moved.has(index)) moved.set(index, to.push(copy(from[index] as Row)) - 1);
    return moved.get(index) as number;
  };
}
