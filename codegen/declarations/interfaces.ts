import { pascalCase } from "../providers/names.js";
import type { Shape } from "./shape.js";
import { argumentText, type Helpers, orNull, type Side, type TypeContext, valueText } from "./type-text.js";

export interface Interface {
  readonly name: string;
  readonly shape: Shape;
  readonly side: Side;
  readonly members: readonly Member[];
}

export interface Member {
  readonly name: string;
  readonly type: string;
  readonly optional: boolean;
  readonly doc: string | undefined;
}

/** Interfaces that stand together in a namespace, or at the top of the file if it has no name. */
export interface Namespace {
  readonly name: string | undefined;
  readonly interfaces: readonly Interface[];
}

interface Nested {
  readonly shape: Shape;
  /** The names of the fields that lead to it. */
  readonly path: readonly string[];
  readonly stem: string;
  readonly sides: Set<Side>;
}

/** The interfaces of the objects and blocks within one class, such as `Lb.AccessLogsArgs`. */
export class NestedInterfaces {
  readonly #owner: string;
  readonly #helpers: Helpers;
  readonly #known = new Map<Shape, Map<string, Nested>>();
  readonly #stems = new Set<string>();
  readonly #wanted: [Nested, Side][] = [];

  constructor(owner: string, helpers: Helpers) {
    this.#owner = owner;
    this.#helpers = helpers;
  }

  /** The owner's own interface, which stands outside the namespace. */
  root(shape: Shape, side: Side): Interface {
    return { name: this.#owner + side, shape, side, members: this.#members(shape, side, [], `${this.#owner}.`) };
  }

  /** For the type of something called `name` that stands outside the namespace. */
  contextFor(name: string): TypeContext {
    return this.#context([name], `${this.#owner}.`);
  }

  /** Everything that has been named, and whatever that names in turn. Breadth first, so that the nearest names are shortest. */
  finish(): Namespace {
    const interfaces: Interface[] = [];
    for (const [{ shape, path, stem }, side] of this.#wanted) {
      interfaces.push({ name: stem + side, shape, side, members: this.#members(shape, side, path, "") });
    }
    return { name: this.#owner, interfaces };
  }

  #members(shape: Shape, side: Side, path: readonly string[], qualifier: string): Member[] {
    const fields = side === "Args" ? shape.fields.filter(({ argument }) => argument) : shape.fields;
    return fields.map((field) => {
      const { name, doc } = field;
      const context = this.#context([...path, name], qualifier);
      return side === "Args"
        ? { name, doc, type: argumentText(field, context), optional: field.argument === "optional" }
        : {
            name,
            doc,
            type: field.writeOnly ? "null" : valueText(field.type, context) + orNull(field),
            optional: false,
          };
    });
  }

  #context(path: readonly string[], qualifier: string): TypeContext {
    const nameOf = (shape: Shape, side: Side): string => {
      if (side === "Args" && !shape.fields.some(({ argument }) => argument)) return this.#helpers.name("NoArguments");
      const nested = this.#nested(shape, path);
      if (!nested.sides.has(side)) this.#wanted.push([nested, side]);
      nested.sides.add(side);
      return qualifier + nested.stem + side;
    };
    return { helpers: this.#helpers, nameOf };
  }

  /** A shape is shared only among fields of one name, or an error about `ingress` would speak of `EgressArgs`. */
  #nested(shape: Shape, path: readonly string[]): Nested {
    const byField = this.#known.get(shape) ?? new Map<string, Nested>();
    const field = path.at(-1) ?? "";
    const nested = byField.get(field) ?? { shape, path, stem: this.#claimStem(path), sides: new Set() };
    this.#known.set(shape, byField.set(field, nested));
    return nested;
  }

  /** The shortest end of the path that is still free. */
  #claimStem(path: readonly string[]): string {
    let stem = "";
    for (let start = path.length - 1; start >= 0 && (stem === "" || this.#stems.has(stem)); start--) {
      stem = pascalCase(path.slice(start).join("_")).replace(/^(?![A-Z])/, "_");
    }
    while (this.#stems.has(stem)) stem += "_";
    this.#stems.add(stem);
    return stem;
  }
}
