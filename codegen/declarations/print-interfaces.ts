import { compile } from "json-schema-to-typescript";
import type { Member, Namespace } from "./interfaces.js";

const MEMBER = /^(?:\/\*\*\n(?: \* .*\n)* \*\/\n)?[\w$"].*: .+$/gm;

/** Prints interfaces. The library is slow and most members recur, so each is compiled once. */
export class InterfacePrinter {
  readonly #members = new Map<string, string>();

  /** Each line starts with `indent`. */
  async print(namespaces: readonly Namespace[], indent: string): Promise<string> {
    await this.#compile(namespaces.flatMap(({ interfaces }) => interfaces.flatMap(({ members }) => members)));
    let text = "";
    for (const { name: namespace, interfaces } of namespaces) {
      const outer = namespace === undefined ? indent : `${indent}\t`;
      const inner = `\n${outer}\t`;
      let own = "";
      for (const { name, members } of interfaces) {
        const body = members.map((member) => this.#members.get(keyOf(member))).join("");
        own += `${outer}export interface ${name} {${body.replaceAll("\n", inner)}\n${outer}}\n`;
      }
      text +=
        namespace === undefined || own === "" ? own : `${indent}export namespace ${namespace} {\n${own}${indent}}\n`;
    }
    return text;
  }

  /** An object has one property of a name, so the nth member of each name goes into the nth object. */
  async #compile(members: readonly Member[]): Promise<void> {
    const objects: Map<string, Member>[] = [];
    const counts = new Map<string, number>();
    for (const member of members) {
      const key = keyOf(member);
      if (this.#members.has(key)) continue;
      this.#members.set(key, "");
      const count = counts.get(member.name) ?? 0;
      counts.set(member.name, count + 1);
      objects[count] = (objects[count] ?? new Map()).set(member.name, member);
    }
    for (const object of objects) {
      for (const [member, text] of await compileObject(object)) this.#members.set(keyOf(member), `\n${text}`);
    }
  }
}

async function compileObject(members: ReadonlyMap<string, Member>): Promise<[Member, string][]> {
  const properties = Object.fromEntries(
    [...members].map(([name, { type, doc }]) => [name, { tsType: type, ...(doc && { description: doc }) }]),
  );
  const required = [...members.values()].filter(({ optional }) => !optional).map(({ name }) => name);
  const schema = { type: "object", additionalProperties: false, properties, required } as const;
  const texts = (await compile(schema, "Members", { format: false, bannerComment: "" })).match(MEMBER) ?? [];
  if (texts.length !== members.size) throw new Error(`${members.size} members gave ${texts.length} declarations`);
  return Object.keys(properties).map((name, index) => [
    members.get(name) as Member,
    (texts[index] as string).replace(/^\/\*\*\n \* (.*)\n \*\//, "/** $1 */"),
  ]);
}

function keyOf({ name, type, optional, doc = "" }: Member): string {
  return `${optional ? "?" : ":"}${type}\0${doc}\0${name}`;
}
