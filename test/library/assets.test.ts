import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { asset, defineModule, fn, Local, TerraformData, templateFile, tpl } from "../../lib/index.js";
import { engineTest } from "../support/engines.js";
import { tempDirectory } from "../support/files.js";
import { appWith, compileIn, evaluate } from "./support.js";

const test = suite("assets");

engineTest(test, "files, folders and templates are found from stacks and modules", (engine) => {
  const outer = tempDirectory({
    "shared.txt": "outside",
    "project/files/${odd} name.txt": "odd",
    "project/files/deep/bytes.bin": new Uint8Array([0xff, 0]),
    "project/run.sh": "#!/bin/sh\n",
    "project/greeting.tftpl": "%{ for name in names }hello ${name};%{ endfor }",
  });
  const root = join(outer, "project");
  chmodSync(join(root, "run.sh"), 0o755);
  const Greeter = defineModule("greeter", {
    build: () => ({ text: templateFile("greeting.tftpl", { names: ["a", "b"] }) }),
  });
  const declare = (stack) => {
    new TerraformData(stack, "run", {}, { provisioners: [{ type: "local-exec", command: asset("run.sh") }] });
    return {
      odd: fn.file(asset("./files/${odd} name.txt")),
      binary: fn.filebase64(tpl`${asset("files")}/deep/bytes.bin`),
      outside: [fn.file(asset("../shared.txt")), fn.file(asset(join(outer, "shared.txt")))],
      rendered: new Greeter(stack, "greeter").text,
    };
  };
  assert.equal(evaluate(engine, declare, { root }), {
    odd: "odd",
    binary: "/wA=",
    outside: ["outside", "outside"],
    rendered: "hello a;hello b;",
  });
});

test("an asset that cannot be copied is an error with a remedy", () => {
  const root = tempDirectory({ "script.sh": "", "looped/file": "", "broken/file": "" });
  symlinkSync(join(root, "looped"), join(root, "looped", "again"));
  symlinkSync(join(root, "nowhere"), join(root, "broken", "link"));
  const paths = ["scrip.sh", ".", "..", "looped", "broken"];
  const { diagnostics, inputs } = compileIn(
    root,
    appWith(
      (stack) =>
        new Local(
          stack,
          "all",
          paths.map((path) => asset(path)),
        ),
    ),
  );
  assert.equal(
    diagnostics.map(({ code, help }) => [code, help]),
    [
      ["missing-file", "did you mean script.sh?"],
      ["invalid-value", "keep what is to be copied in a folder of its own"],
      ["invalid-value", "keep what is to be copied in a folder of its own"],
      ["invalid-value", "remove that link"],
      ["missing-file", "look at its links and permissions"],
    ],
  );
  assert.ok(inputs.includes(join(root, "scrip.sh")));
});

test.run();
