import fc from "fast-check";

/** What the random expressions read. */
export const SHARED = {
  "main.tf": `
resource "terraform_data" "a" { input = "set" }
resource "terraform_data" "later" { input = { list = tolist(["a"]), map = tomap({ a = "b" }), flag = true, n = 1 } }
resource "terraform_data" "two" { count = 2 }
resource "terraform_data" "none" { count = 0 }
resource "terraform_data" "hidden" { input = { a = var.secret, b = "x" } }
resource "terraform_data" "keyed" {
  for_each = toset(["a", "b"])
  input    = each.key
}
variable "text" { default = "a" }
variable "on" { default = true }
variable "secret" {
  default   = "s"
  sensitive = true
}
variable "token" {
  default   = "t"
  ephemeral = true
}
module "typed" {
  source = "./typed"
  list   = [terraform_data.a.id, "b"]
  set    = [terraform_data.a.id, "b"]
  map    = { a = terraform_data.a.id }
  object = { a = "x", dropped = var.secret }
}
`,
  "typed/main.tf": Object.entries({
    list: "list(string)",
    set: "set(string)",
    map: "map(string)",
    object: 'object({ a = string, b = optional(string, "b") })',
  })
    .map(([name, type]) => `variable "${name}" { type = ${type} }\noutput "${name}" { value = var.${name} }\n`)
    .join(""),
};

/** By sort: string, number, bool, list, set (E) and map. A capital letter in angle brackets is a hole of that sort. */
const GRAMMAR: Record<string, { leaves: string[]; forms: string[] }> = {
  S: {
    leaves: [
      '"a"',
      '"b"',
      '""',
      "var.text",
      "var.secret",
      "terraform_data.a.id",
      "terraform_data.a.id",
      "terraform_data.a.input",
      "terraform_data.a.output",
      "terraform_data.two[1].id",
      "terraform_data.hidden.input.b",
    ],
    forms: [
      '"x${<S>}"',
      '"${<S>}${<S>}"',
      '"%{ if <B> }<>%{ endif }"',
      '"%{ for x in <L> }${x}%{ endfor }"',
      "(<B> ? <S> : <S>)",
      "(<B> ? <S> : null)",
      "upper(<S>)",
      'format("%s-%s", <S>, <S>)',
      'join(",", <L>)',
      "coalesce(<S>, <S>)",
      "try(<S>, <S>)",
      "try(<L>[<N>], <S>)",
      "<L>[0]",
      "<M>[<S>]",
      "element(<L>, <N>)",
      "lookup(<M>, <S>, <S>)",
      "one(<L>)",
      "tostring(<N>)",
      "jsonencode(<M>)",
      "sensitive(<S>)",
      "nonsensitive(<S>)",
      "substr(<S>, 0, 1)",
      'replace(<S>, "a", "b")',
      "md5(<S>)",
    ],
  },
  N: {
    leaves: ["0", "1", "2", "terraform_data.later.output.n"],
    forms: [
      "length(<L>)",
      "length(<L>)",
      "length(<E>)",
      "length(<M>)",
      "length(<S>)",
      "(<B> ? 1 : 0)",
      "(<B> ? 1 : 0)",
      "(<B> ? <N> : <N>)",
      "(<N> + <N>)",
      "(<N> * <N>)",
      "(<N> - <N>)",
      "min(<N>, <N>)",
      "max(<N>, <N>)",
      "try(<N>, 0)",
      "signum(<N>)",
    ],
  },
  B: {
    leaves: ["true", "false", "var.on", "terraform_data.later.output.flag"],
    forms: [
      "(<S> == <S>)",
      '(<S> != "")',
      "(<S> != null)",
      "(<L> != null)",
      "(<L> == <L>)",
      "(<N> > 0)",
      "(<N> >= <N>)",
      "(<N> == <N>)",
      "(<B> && <B>)",
      "(<B> || <B>)",
      "!<B>",
      "can(<S>)",
      "can(<M>.a)",
      "contains(<L>, <S>)",
      "alltrue([<B>, <B>])",
      "anytrue([<B>, <B>])",
      "startswith(<S>, <S>)",
      "endswith(<S>, <S>)",
      "strcontains(<S>, <S>)",
    ],
  },
  L: {
    leaves: [
      "[]",
      '["a", "b"]',
      "terraform_data.two[*].id",
      "terraform_data.none[*].id",
      "terraform_data.later.output.list",
      "module.typed.list",
      "values(terraform_data.keyed)[*].input",
    ],
    forms: [
      "[<S>]",
      "[<S>, <S>]",
      "[<S>, <S>]",
      "(<B> ? <L> : <L>)",
      "(<B> ? <L> : [])",
      "concat(<L>, <L>)",
      "flatten([<L>, <L>])",
      "flatten([<E>])",
      "compact(<L>)",
      "distinct(<L>)",
      "sort(<L>)",
      "tolist(<L>)",
      "tolist(<E>)",
      "keys(<M>)",
      "values(<M>)",
      'split(",", <S>)',
      "[for x in <L> : x]",
      "[for x in <E> : <S>]",
      "[for x in <L> : x if x != <S>]",
      "[for k, v in <M> : k if <B>]",
      "try(<L>, [])",
      "<L>[*]",
      "<S>[*]",
      "slice(<L>, 0, <N>)",
      "reverse(<L>)",
      "coalescelist(<L>, <L>)",
      'formatlist("%s", <L>)',
      "sensitive(<L>)",
      "nonsensitive(<L>)",
    ],
  },
  E: {
    leaves: ['toset(["a"])', "toset([])", "module.typed.set"],
    forms: [
      "toset(<L>)",
      "toset(<L>)",
      "toset(<L>)",
      "(<B> ? <E> : <E>)",
      "(<B> ? <E> : [])",
      "setunion(<E>, <L>)",
      "setsubtract(<L>, <L>)",
      "setintersection(<E>, <E>)",
      "try(<E>, [])",
      "nonsensitive(<E>)",
    ],
  },
  M: {
    leaves: [
      "{}",
      '{ a = "x" }',
      "terraform_data.later.output.map",
      "module.typed.map",
      "module.typed.object",
      "terraform_data.hidden.input",
    ],
    forms: [
      "{ a = <S> }",
      "{ a = <S>, b = <S> }",
      "{ (<S>) = <S> }",
      "(<B> ? <M> : <M>)",
      "(<B> ? <M> : {})",
      "merge(<M>, <M>)",
      "merge([for x in <L> : { (x) = x }]...)",
      "tomap(<M>)",
      "zipmap(<L>, <L>)",
      "{ for x in <L> : x => <S> }",
      "{ for i, x in <L> : i => x }",
      "{ for k, v in <M> : k => v if v != <S> }",
      "{ for k, v in terraform_data.keyed : k => v.id if <B> }",
      "try(<M>, {})",
      "sensitive(<M>)",
      "nonsensitive(<M>)",
    ],
  },
};

const SINKS = [
  'resource "terraform_data" "x@" { count = <N> }',
  'resource "terraform_data" "x@" { count = <N> }',
  'resource "terraform_data" "x@" { for_each = <E> }',
  'resource "terraform_data" "x@" { for_each = <M> }',
  'resource "terraform_data" "x@" { triggers_replace = [<S>, <L>] }',
  'output "x@" { value = [<S>] }',
  'output "x@" { value = [<L>] }',
  'output "x@" { value = [<M>] }',
  'output "x@" { value = [<N>] }',
];

/** Blocks whose `count`, `for_each` or value is a random expression. */
export function randomBlocks(seed: number, count: number): string[] {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: count * 40 });
  let next = 0;
  const draw = (limit: number) => (numbers[next++ % numbers.length] as number) % limit;
  const pick = (options: readonly string[]) => options[draw(options.length)] as string;
  const fill = (text: string, depth: number): string =>
    text.replace(/<([A-Z])>/g, (_, sort: string) => {
      const { leaves, forms } = GRAMMAR[sort] as (typeof GRAMMAR)[string];
      return draw(4) < depth ? fill(pick(forms), depth - 1) : pick(leaves);
    });
  return Array.from({ length: count }, () => fill(pick(SINKS), 4)).map((block) =>
    block.includes("triggers_replace") ? block.replaceAll("var.secret", "var.token") : block,
  );
}
