import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { matches } from "../../codegen/providers/catalogue.js";
import { classNames } from "../../codegen/providers/names.js";

const namesOf = (...types: string[]) => [...classNames(types).values()];

test("a class is its type without the provider's prefix, in PascalCase", () => {
  assert.equal(namesOf("aws_vpc", "aws_s3_bucket", "aws_route53domains_domain", "http", "x_3d_model"), [
    "Vpc",
    "S3Bucket",
    "Route53domainsDomain",
    "Http",
    "X3dModel",
  ]);
});

test("names that differ only by case are both kept", () => {
  assert.equal(namesOf("x_data_set", "x_dataset"), ["DataSet", "Dataset"]);
});

test("an ambiguous name goes to no type", () => {
  assert.equal(namesOf("x_vnic_2", "x_vnic2", "x_provider", "x_job", "x_job_args"), [
    "x_vnic_2_",
    "x_vnic2_",
    "x_provider_",
    "Job",
    "x_job_args_",
  ]);
});

test("whatever the types, all exported names are distinct identifiers, in any order", () => {
  const part = fc.constantFrom("x", "_", "-", "a", "A", "2", "args", "Args", "attrs", "provider", "é", "$");
  const type = fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(""));
  const property = fc.property(fc.uniqueArray(type, { maxLength: 60, size: "max" }), (types) => {
    const names = classNames(types);
    const exported = ["Provider", ...names.values()].flatMap((name) => [name, `${name}Args`, `${name}Attrs`]);
    assert.is(new Set([...exported, "data", "ephemeral", "fn"]).size, exported.length + 3);
    for (const name of exported) assert.match(name, /^[A-Za-z_$][\w$]*$/);
    for (const [type, name] of classNames(types.toReversed())) assert.is(name, names.get(type));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a pattern of include agrees with the regular expression that it stands for", () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  const property = fc.property(text("a", "b", "*"), text("a", "b"), (pattern, type) => {
    assert.is(matches(pattern, type), new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(type));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.run();
