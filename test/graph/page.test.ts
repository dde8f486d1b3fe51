import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { testNeeding } from "../support/engines.js";
import { tempDirectory } from "../support/files.js";
import { drawn, SITES } from "./support.js";

const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
let browser: Browser | undefined;
test.after(() => browser?.close());

/** Opens a drawing from disk. The test also fails on any error in the page, and on any request for anything else. */
function pageTest(title: string, file: () => Record<string, string>, body: (page: Page) => Promise<void>): void {
  testNeeding(test, { name: "Chromium", found: existsSync(executablePath) }, title, async () => {
    browser ??= await chromium.launch({ executablePath });
    const page = await browser.newPage({ viewport: { width: 1500, height: 700 }, offline: true });
    page.setDefaultTimeout(300_000);
    const files = file();
    const url = pathToFileURL(join(tempDirectory(files), Object.keys(files)[0])).href;
    const problems: string[] = [];
    page.on("pageerror", ({ message }) => problems.push(message));
    page.on("console", (message) => problems.push(message.text()));
    page.on("request", (request) => request.url() !== url && problems.push(request.url()));
    await page.goto(url);
    await body(page);
    assert.equal(problems, []);
    await page.close();
  });
}

const sites = () => ({ "graph.html": drawn(SITES, "html") });
const shape = (page: Page, id: string) => page.locator(`g:has(> title:text-is("${id}")) > .shape`);
const texts = (page: Page, selector: string) => page.locator(selector).allTextContents();

pageTest("the page opens on its only cycle", sites, async (page) => {
  // `TFSYNTH_PICTURE=docs/graph.png` renews the picture in the docs.
  if (process.env.TFSYNTH_PICTURE) await page.screenshot({ path: process.env.TFSYNTH_PICTURE });
  const loop = ["module.bucket.var.oai", "module.cdn (close)", "module.cdn.var.bucket_name", "module.bucket (close)"];
  assert.equal(await texts(page, ".steps .link"), loop);
  assert.equal((await texts(page, ".node.cyclic.lit > title")).sort(), loop.toSorted());
  const strokes = await page
    .locator(".wire.lit")
    .evaluateAll((wires) => wires.map((wire) => getComputedStyle(wire).stroke));
  assert.equal(strokes, Array(4).fill("rgb(220, 38, 38)"));
});

pageTest("a click shows what a node waits for and what waits for it, with causes and lines", sites, async (page) => {
  await page.click("#fit");
  await shape(page, "aws_route53_record.site").click({ position: { x: 3, y: 3 } });
  const awaited = ["var.domain", "data.aws_route53_zone.main", "module.cdn.output.host", "provider.aws"];
  assert.equal(await texts(page, ".waits-for .link"), awaited);
  assert.equal(await texts(page, ".awaited-by :is(.link, .cause, .where, code)"), [
    "output.url",
    "output.url reads aws_route53_record.site",
    "main.tf:36:11",
    "value = aws_route53_record.site.fqdn",
  ]);
  await page.click(".awaited-by .link");
  assert.equal(await texts(page, ".selected > title"), ["output.url"]);
  await page.keyboard.press("Escape");
  assert.is(await page.locator(".spotlit").count(), 0);
});

pageTest("a module folds and opens, and a folded one shows that it holds a cycle", sites, async (page) => {
  await shape(page, "module.cdn").click({ position: { x: 16, y: 4 } });
  assert.is(await shape(page, "module.cdn.output.host").count(), 0);
  assert.is(await shape(page, "module.bucket.output.name").count(), 1);
  assert.equal(await texts(page, ".module.cyclic > title"), ["module.cdn"]);
  await shape(page, "module.cdn").click({ position: { x: 16, y: 4 } });
  assert.is(await shape(page, "module.cdn.output.host").count(), 1);
});

pageTest("search finds a node in a folded module, and Enter goes there", sites, async (page) => {
  await page.click("#fold-all");
  await page.keyboard.press("/");
  await page.keyboard.type("CDN output");
  assert.equal(await texts(page, ".matches .link"), ["module.cdn.output.host", "module.cdn.output.oai_id"]);
  await page.keyboard.press("Enter");
  assert.equal(await texts(page, ".selected > title"), ["module.cdn.output.host"]);
});

pageTest("dragging pans without selecting, and the wheel zooms around the pointer", sites, async (page) => {
  await page.click("#fit");
  const boxNow = () => shape(page, "var.domain").boundingBox();
  const before = await boxNow();
  await page.mouse.move(before.x + 5, before.y + 5);
  await page.mouse.down();
  await page.mouse.move(before.x + 205, before.y + 55);
  await page.mouse.up();
  const moved = await boxNow();
  // Hovering thickens the border.
  assert.ok(Math.hypot(moved.x - before.x - 200, moved.y - before.y - 50) < 2);
  assert.is(await page.locator(".selected").count(), 0);

  const transform = await page.getAttribute("#picture", "transform");
  await page.mouse.wheel(0, -300);
  await page.waitForSelector(`#picture:not([transform="${transform}"])`);
  const zoomed = await boxNow();
  assert.ok(zoomed.width > moved.width * 1.5 && Math.abs(zoomed.x - moved.x) < 10);
});

const MARKUP = `</script><img src=x onerror="alert(1)"><!--<script>]]>&amp;`;
const FILE_NAME = "<b>'&lt;\u0001.tf";
const withMarkup = () => tempDirectory({ [FILE_NAME]: `locals {\n  a = local.b # ${MARKUP}\n  b = 1\n}` });

pageTest(
  "markup in titles, paths and source lines stays text",
  () => ({ "graph.html": drawn(withMarkup(), "html", MARKUP) }),
  async (page) => {
    await shape(page, "local.a").click({ position: { x: 3, y: 3 } });
    assert.equal(await texts(page, "h1"), [MARKUP]);
    assert.equal(await texts(page, ".waits-for :is(.where, code)"), [
      "<b>'&lt;\ufffd.tf:2:7",
      `a = local.b # ${MARKUP}`,
    ]);
    assert.is(await page.locator("img, b").count(), 0);
  },
);

pageTest(
  "the SVG is well-formed whatever the text",
  () => ({ "graph.svg": drawn(withMarkup(), "svg", MARKUP) }),
  async (page) => {
    assert.equal(await texts(page, "title"), [
      MARKUP,
      "local.a reads local.b (<b>'&lt;\ufffd.tf:2:7)",
      "local.a",
      "local.b",
    ]);
    assert.is(await page.locator("parsererror").count(), 0);
  },
);

function twoThousandNodes(): Record<string, string> {
  const resources = (count: number) =>
    Array.from({ length: count }, (_, index) => {
      const input = index < 3 ? "var.v" : `[terraform_data.r${index >> 1}.id, terraform_data.r${index % 3}.id]`;
      return `resource "terraform_data" "r${index}" { input = ${input} }\n`;
    }).join("");
  const calls = Array.from(
    { length: 20 },
    (_, index) => `module "m${index}" {\n source = "./m"\n v = terraform_data.r${index}.id\n}\n`,
  );
  const variable = 'variable "v" {}\n';
  const files = { "main.tf": variable + resources(1000) + calls.join(""), "m/main.tf": variable + resources(50) };
  return { "graph.html": drawn(tempDirectory(files), "html") };
}

pageTest(
  "a graph of 2,000 nodes starts folded, opens, and lists a hub's edges in parts",
  twoThousandNodes,
  async (page) => {
    assert.is(await page.locator(".frame").count(), 0);
    await page.click("#open-all");
    assert.is(await page.locator(".node").count(), 2062);
    await page.fill("#search", "provider");
    await page.keyboard.press("Enter");
    assert.ok((await texts(page, "h3")).includes("Awaited by (2000)"));
    await page.click(".awaited-by + .more");
    assert.is(await page.locator(".awaited-by li").count(), 200);
  },
);

test.run();
