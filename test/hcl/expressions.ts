import fc from "fast-check";

export const LOCALS = `locals {
  n     = 3
  n-1   = 10
  größe = "ü"
  l     = [{ a = { b = [1, 2] }, c = [{ d = [5, 6] }, { d = [7, 8] }] }, { a = { b = [3, 4] }, c = [{ d = [9, 0] }] }]
  m     = { x = 1, y = 2, "a b" = 3 }
}
`;

/** Expressions whose value changes if any one rule of the syntax is read wrongly. They may read `LOCALS`. */
export const EXPRESSIONS = [
  "1 + 2 * 3 - 4 / 8 % 3",
  "10 - 3 - 2",
  "2 * (3 + 4)",
  "1 < 2 == 2 < 3",
  "true || false && false",
  "!true == false",
  "- local.n + 1",
  "1 - -1",
  "- -1",
  "-local.l[0].a.b[1]",
  "local.n-1",
  "local.n - 1",
  "false ? 1 : true ? 2 : 3",
  "true ? false ? 1 : 2 : 3",
  "(true ? false : true) ? 1 : 2",
  "[007, 1.50, 1e3, 1E-2, 1.5e+1, 123456789012345678901234567890]",
  "tostring(9007199254740993)",
  '"\\n\\r\\t\\"\\\\\\u00e9\\U0001F600"',
  '"$${a} %%{b} $$ %% $ % $$${c} ${"$"}{d}"',
  '"${local.n}"',
  '"${local.n}${""}"',
  '"${~ local.n ~}"',
  '" ${~ local.n ~} "',
  '"a ${"b ${"c"}"} ${ {k = "}"}.k }"',
  '"${-1} ${local.größe}"',
  '"%{ if local.n > 2 }big%{ else }small%{ endif }"',
  '"%{ if (true) }${local.n}%{ endif }"',
  '"%{ for k, v in local.m ~} ${k}=${v} %{~ endfor }"',
  '"%{ for v in [1, 2] }%{ if v > 1 },%{ endif }${v}%{ endfor }"',
  '"${\n  local.n # why\n}!"',
  '<<EOT\n  a\\n "b"\n${local.n}\n  EOT',
  "<<-EOT\n    a\n\n      b\n  \n    ${local.n}\n  EOT",
  "<<-EOT\n\ta\n\t\tb\nEOT",
  "<<-EOT\n    a\n${local.n}\n  EOT",
  "<<-EOT\n  %{ for v in [1, 2] ~}\n  - ${v}\n  %{ endfor ~}\nEOT",
  "<<EOT\nEOT",
  "<<EOT\nEOT2\n EOT x\n${1}EOT\nEOT",
  "upper(<<A\n${<<B\nb\nB\n}a\nA\n)",
  "<<EOT\r\na\r\nb\r\nEOT",
  "local.l[*].a.b[0]",
  "local.l.*.a.b[0]",
  "(local.l[*].a.b)[0]",
  "local.l[*].c[*].d[0]",
  "local.l[*].c.*.d[0]",
  "local.l.*.a.b.0",
  "local.l.*.c[*][0]",
  "local.n[*]",
  "local.l.0.a.b.1",
  'local.m["a b"]',
  "local . l [ 0 ] . a",
  "[1, 2,][1]",
  "[\n  1, # one\n  /* two */ 2 // end\n]",
  "{ a = 1, b : 2\n c = 3,\n}",
  '{ (local.größe) = 1, "${local.n}" = 2, 4 = 5, null = 6, true = 7, a-b = 8, if = 9, for = 0 }',
  '{ "for" = 1 }',
  "{ a = 1, a = 2 }",
  "[for v in [1, 2, 3] : v * 2 if v != 2]",
  "[for i, v in([5, 6]) : -v if[true, false][i]]",
  "{ for k, v in local.m : v % 2 => k... }",
  "{ for k, v in local.m : k => -v if -v < -1 }",
  '{\n  for v in ["a"] :\n  v\n  =>\n  1...\n}',
  "[for v in true ? [1] : [2] : v]",
  "[for local in [{ n = 1 }] : local.n]",
  "max([1, 5, 2]...)",
  "max(\n  1,\n  2,\n)",
  'core::upper("a")',
  'upper ("a")',
  "[null, true, false]",
];

const textPiece = fc.constantFrom(..."a  \t\n\n\n$%{}~\\é".split(""), "    ", "\r\n", "$${", "%%{", "\u00a0", "EOT ");
const strip = fc.constantFrom("", "", "~");

/** The source of a template, with strip markers and awkward text. Some of them are not valid. */
export const templateSource: fc.Arbitrary<string> = fc.letrec((tie) => {
  const sequence = (sign, inside) => fc.tuple(strip, strip).map(([a, b]) => `${sign}{${a} ${inside} ${b}}`);
  const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
  const section = tie("section");
  return {
    section: fc.array(tie("part"), { maxLength: 7 }).map((parts) => parts.join("")),
    part: fc.oneof(
      { maxDepth: 2 },
      { arbitrary: textPiece, weight: 12 },
      { arbitrary: sequence("$", "local.n"), weight: 3 },
      joined(sequence("%", "if false"), section, sequence("%", "else"), section, sequence("%", "endif")),
      joined(sequence("%", "for v in [1, 2]"), section, sequence("%", "endfor")),
    ),
  };
}).section;
