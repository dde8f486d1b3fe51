// Compiled, never run.
import { type Expr, fn, type Input, type Ref, type SetOf, spread } from "../../lib/index.js";

type Plain<T> = T extends SetOf<unknown> ? T : T extends object ? { -readonly [K in keyof T]: Plain<T[K]> } : T;
type Same<A, B> = [A, B] extends [B, A] ? (0 extends 1 & A ? false : true) : false;
declare function typeOf<T>(value: Expr<T>): {
  is<Wanted>(...differs: Same<Plain<T>, Wanted> extends true ? [] : [T]): void;
};

declare const text: Ref<string>;
declare const maybeText: Ref<string | null>;
declare const size: Ref<number>;
declare const names: Ref<readonly string[]>;
declare const zones: Ref<SetOf<string>>;
declare const tags: Ref<Readonly<Record<string, string>>>;
declare const server: Ref<{ host: string; port: number; note?: string }>;
declare const maybeExtra: Ref<{ port: string; extra: boolean } | null>;
declare const anything: Ref<unknown>;

typeOf(fn.coalesce(maybeText, "x")).is<string>();
typeOf(fn.coalesce(size, text)).is<string>();
typeOf(fn.coalesce(anything, "x")).is<unknown>();
typeOf(fn.coalesce(spread(names))).is<string>();
typeOf(fn.coalescelist(names, [])).is<string[]>();
typeOf(fn.concat(names, [text], [])).is<string[]>();
typeOf(fn.concat([{ host: text }], [{ host: "a" }])[0].host).is<string>();
typeOf(fn.concat(anything, names)).is<unknown[]>();
typeOf(fn.element(names, size)).is<string>();
typeOf(fn.flatten([names, [[zones]]])).is<string[]>();
typeOf(fn.keys(server)).is<string[]>();
typeOf(fn.lookup(tags, "a", null)).is<string | null>();
typeOf(fn.lookup(tags, text)).is<string>();
typeOf(fn.lookup(server, "port", null)).is<number>();
typeOf(fn.lookup(server, "note", "")).is<string | null>();
typeOf(fn.lookup(server, "absent", false)).is<boolean>();
typeOf(fn.lookup(anything, "a", "")).is<unknown>();
typeOf(fn.merge(tags, { Name: text })).is<Record<string, string>>();
typeOf(fn.merge({ a: 1, b: 1 }, { b: text })).is<{ a: number; b: string }>();
typeOf(fn.merge({ port: 1 }, maybeExtra)).is<{ port: number | string; extra?: boolean }>();
typeOf(fn.merge(spread([tags]))).is<Record<string, string>>();
typeOf(fn.merge(anything, tags)).is<Record<string, unknown>>();
typeOf(fn.one(zones)).is<string | null>();
typeOf(fn.regex("a+", text)).is<string>();
typeOf(fn.regex("[a-z](a)", text)).is<string[]>();
typeOf(fn.regex("[(]", text)).is<unknown>();
typeOf(fn.regex(text, text)).is<unknown>();
typeOf(fn.sensitive(server).port).is<number>();
typeOf(fn.setproduct(names, [1])).is<[string, number][]>();
typeOf(fn.setunion(zones, names)).is<SetOf<string>>();
typeOf(fn.tolist(zones)).is<string[]>();
typeOf(fn.toset(["a", text])).is<SetOf<string>>();
typeOf(fn.tostring(size)).is<string>();
typeOf(fn.tostring(maybeText)).is<string | null>();
typeOf(fn.try(names[0], null)).is<string | null>();
typeOf(fn.try(names, [])[0]).is<string>();
typeOf(fn.values(tags)).is<string[]>();
typeOf(fn.zipmap(names, [server.port])).is<Record<string, number>>();

/** A component that does not know its element type can still pass it on. */
export const count = <T>(items: Expr<readonly T[]>): Input<number> => fn.length(fn.concat(items, items));

// @ts-expect-error A number is not a string.
fn.upper(size);
// @ts-expect-error It may be null.
fn.upper(maybeText);
// @ts-expect-error Too few arguments.
fn.cidrsubnet(text, 8);
// @ts-expect-error Too many.
fn.lookup(tags, "a", "", "");
// @ts-expect-error A set has no order.
fn.element(zones, 0);
// @ts-expect-error The engine refuses a set here.
fn.concat(names, zones);
// @ts-expect-error A list is no map.
fn.merge(tags, names);
// @ts-expect-error Nor is a set.
fn.keys(zones);
// @ts-expect-error Nor is a string.
fn.values(text);
// @ts-expect-error A number has no length.
fn.length(size);
// @ts-expect-error The elements are no numbers.
fn.max(spread(names));
// @ts-expect-error A list is no string.
fn.tostring(names);
// @ts-expect-error There is no such function.
fn.toUpperCase(text);
