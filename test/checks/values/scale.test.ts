import { test } from "uvu";
import * as assert from "uvu/assert";
import { LIMITS } from "../../../lib/model/limits.js";
import { tempDirectory } from "../../support/files.js";
import { checkFolder } from "./support.js";

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
const check = (main: string, others = {}) =>
  checkFolder(tempDirectory({ "main.tf": `resource "terraform_data" "a" {}\n${main}\n`, ...others }));
const codes = (main: string, others = {}) => check(main, others).map(({ code }) => code);

test("a chain of 100,000 locals is followed, and shown by its ends", () => {
  const [only, ...rest] = check(`
    locals {
      l0 = terraform_data.a.id
      ${lines(100_000, (index) => `l${index + 1} = local.l${index}`)}
    }
    resource "terraform_data" "x" { for_each = toset([local.l100000]) }`);
  assert.equal(rest, []);
  const notes = only?.notes.map(({ message }) => message) ?? [];
  assert.is(notes[0], "by way of local.l100000");
  assert.equal(notes.slice(-2), [
    "and so on, through 99991 more values",
    "id of terraform_data.a is unknown until that resource is created",
  ]);
});

test("a data source is deferred through a long chain of dependencies", () => {
  const main = `
    locals {
      l0 = terraform_data.a.id
      ${lines(10_000, (index) => `l${index + 1} = local.l${index}`)}
    }
    data "null_data_source" "d" { depends_on = [local.l10000] }
    resource "terraform_data" "x" { count = length(data.null_data_source.d.random) }`;
  assert.equal(codes(main), ["unknown-at-plan"]);
});

test("each of 2,000 calls of one module is judged by its own input", () => {
  const calls = lines(
    2000,
    (index) => `module "m${index}" {\nsource = "./m"\nid = ${index % 1000 === 999 ? "terraform_data.a.id" : '"a"'}\n}`,
  );
  const found = check(calls, {
    "m/main.tf": 'variable "id" {}\nresource "terraform_data" "x" { for_each = toset([var.id]) }\n',
  });
  assert.equal(
    found.map(({ message }) => /module\.\w+/.exec(message)?.[0]),
    ["module.m999", "module.m1999"],
  );
});

test("values that double at every step, and loops in loops, are given up on without a claim", () => {
  const main = `
    locals {
      t0 = ["a"]
      s0 = "a"
      ${lines(200, (index) => `t${index + 1} = [local.t${index}, local.t${index}]\ns${index + 1} = "\${local.s${index}}\${local.s${index}}"`)}
    }
    resource "terraform_data" "x" { count = length(flatten(local.t200)) + length(local.s200) }
    resource "terraform_data" "y" { count = length(${"[for x in range(9) : ".repeat(30)}x${"]".repeat(30)}) }`;
  assert.equal(codes(main), []);
});

test("the deepest expressions that are allowed can read each other", () => {
  const depth = LIMITS.nesting - 10;
  const deep = (inner: string) => `${"try(".repeat(depth)}${inner}${")".repeat(depth)}`;
  const main = `
    locals {
      l0 = terraform_data.a.id
      ${lines(5, (index) => `l${index + 1} = ${deep(`local.l${index}`)}`)}
    }
    resource "terraform_data" "x" { for_each = ${deep("local.l5")} }`;
  assert.equal(codes(main), ["unknown-at-plan"]);
});

test("a cycle is left to the check for cycles", () => {
  const main = `
    locals { n = length(terraform_data.x) }
    resource "terraform_data" "x" { count = local.n }
    module "m" {
      source = "./m"
      count  = module.m[0].n
    }`;
  assert.equal(codes(main, { "m/main.tf": 'output "n" { value = 1 }\n' }), []);
});

test.run();
