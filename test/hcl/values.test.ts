import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { emitHcl } from "../../lib/emit/hcl/index.js";
import { parseExpression, parseTemplate } from "../../lib/hcl/index.js";
import { printExpression } from "../../lib/model/print.js";
import { engineTest } from "../support/engines.js";
import { EXPRESSIONS, LOCALS, templateSource } from "./expressions.js";
import { assertFormatted, exhaustive, folderOf, loadValid, outputsOf } from "./support.js";

const outputs = (sources) => sources.map((source, index) => `output "o${index}" {\n  value = ${source}\n}\n`).join("");

/** The engine must find the same values in the original as in what we read and printed without any shorthand. */
function assertSameValues(engine, sources, files = { "main.tf": LOCALS + outputs(sources) }) {
  const module = loadValid(files, { engine });
  const expected = outputsOf(engine, folderOf(files));
  assert.is(Object.keys(expected).length, sources.length);
  const plain = folderOf(LOCALS + outputs(module.outputs.map(({ value }) => printExpression(value.value))));
  const formatted = folderOf(emitHcl(module));
  assertFormatted(engine, formatted);
  for (const directory of [plain, formatted]) {
    const actual = outputsOf(engine, directory);
    for (const [index, source] of sources.entries()) {
      assert.equal(actual[`o${index}`], expected[`o${index}`], JSON.stringify(source));
    }
  }
}

const templates = fc.sample(templateSource, { seed: 3, numRuns: exhaustive ? 500 : 100 });

engineTest(test, "expressions mean what they mean to the engine", (engine) => assertSameValues(engine, EXPRESSIONS));

engineTest(test, "so do random heredocs and quoted templates", (engine) => {
  const escaped = (text) => JSON.stringify(text);
  const sources = templates
    .flatMap((text) => [`<<END\n${text}\nEND`, `<<-END\n  ${text.replaceAll("\n", "\n  ")}\n  END`, escaped(text)])
    .filter((source) => parseExpression(`${source}\n`).diagnostics.length === 0);
  assert.ok(sources.length > templates.length * 2);
  assertSameValues(engine, sources);
});

engineTest(test, "so do random templates in JSON", (engine) => {
  const sources = [...templates, "a\r${local.n}", "\ufeffa", "${local.l}"].filter(
    (source) => parseTemplate(source).diagnostics.length === 0,
  );
  const output = Object.fromEntries(sources.map((value, index) => [`o${index}`, { value }]));
  assertSameValues(engine, sources, { "main.tf": LOCALS, "outputs.tf.json": JSON.stringify({ output }) });
});

const SAVED = `# A note\nlocals {\n  größe = "é"\n}\noutput "o0" {\n  value = <<-EOT\n    a\n      \${local.größe}\n  EOT\n}\n`;

engineTest(test, "files are read as the engine reads them, however they were saved", (engine) => {
  const latin1Comment = Buffer.concat([Buffer.from("# gr\xf6\xdfe\n", "latin1"), Buffer.from(SAVED)]);
  const windows = `\ufeff${SAVED.replaceAll("\n", "\r\n").replaceAll("  ", "\t").trimEnd()}`;
  for (const content of [windows, latin1Comment]) {
    const module = loadValid({ "größe.tf": content });
    const expected = outputsOf(engine, folderOf({ "größe.tf": content }));
    assert.equal(outputsOf(engine, folderOf(emitHcl(module))), expected);
  }
});

test.run();
