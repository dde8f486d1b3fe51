import { suite } from "uvu";
import * as assert from "uvu/assert";
import { cond, fn, forList, hcl, Local, op, ref, synthesize, TerraformData, t, Variable } from "../../lib/index.js";
import { engineTest, runEngine } from "../support/engines.js";
import { appWith, bindings, diagnosticsOf, evaluate, written } from "./support.js";

const test = suite("nested blocks");

for (const format of ["json", "hcl"]) {
  engineTest(test, `cond, forList and concat choose the right block, as ${format}`, async (engine) => {
    const tls = await bindings("tls");
    const named = (common_name) => ({ common_name });
    const declare = (stack) => {
      const key = new tls.PrivateKey(stack, "key", { algorithm: "ED25519" });
      const yes = new Variable(stack, "yes", { type: t.bool, default: true });
      const no = op.not(yes);
      const nothing = new Variable(stack, "nothing", { type: t.list(t.string), default: null });
      const names = new Local(stack, "names", { a: "first", b: "second" });
      const subjects = {
        object: ref(named("plain")),
        chosen: cond(no, named("a"), { organization: "b" }),
        absent: cond(no, [named("a")], []),
        inverted: cond(no, null, named("b")),
        nested: cond(yes, cond(no, [], [named("inner")]), []),
        filtered: forList(names, (name, id) => ({ common_name: name, organization: id }), {
          where: (_, id) => op.eq(id, "b"),
        }),
        item_choice: forList(names, (name, id) => cond(op.eq(id, "a"), named(name), null)),
        guarded_loop: cond(op.ne(nothing, null), forList(nothing, named), forList(["fallback"], named)),
        joined: fn.concat(forList(names, named, { where: () => no }), [named("static")]),
      };
      return Object.fromEntries(
        Object.entries(subjects).map(([id, subject]) => {
          const request = new tls.CertRequest(stack, id, { private_key_pem: key.private_key_pem, subject });
          return [id, forList(request.subject, (found) => fn.compact([found.common_name, found.organization]))];
        }),
      );
    };
    assert.equal(evaluate(engine, declare, { format }), {
      object: [["plain"]],
      chosen: [["b"]],
      absent: [],
      inverted: [["b"]],
      nested: [["inner"]],
      filtered: [["second", "b"]],
      item_choice: [["first"]],
      guarded_loop: [["fallback"]],
      joined: [["static"]],
    });
  });
}

engineTest(test, "blocks keep their order, nest, and object attributes get their nulls", async (engine) => {
  const aws = await bindings("aws");
  const rule = { from_port: 1, to_port: 1, protocol: "tcp" };
  const app = appWith((stack) => {
    const flag = new Variable(stack, "flag", { type: t.bool });
    const grants = new Variable(stack, "grants", { type: t.map(t.list(t.string)) });
    const rules = new Variable(stack, "rules", {
      type: t.list(t.object({ from_port: t.number, to_port: t.number, protocol: t.string })),
    });
    new aws.data.IamPolicyDocument(stack, "mixed", {
      statement: fn.concat(
        [{ sid: "First" }],
        forList(grants, (users, sid) => ({
          sid,
          principals: forList(users, (user) => ({ type: sid, identifiers: [user] })),
        })),
        cond(flag, [{ sid: "Maybe" }], []),
        [{ sid: "Last" }],
      ),
    });
    const forms = {
      literal: [rule],
      loop: forList([1], () => rule),
      opaque: rules,
      joined: fn.concat([rule], cond(flag, rules, [])),
    };
    for (const [id, ingress] of Object.entries(forms)) {
      new aws.SecurityGroup(stack, id, { ingress, timeouts: cond(flag, { create: "1m" }, { delete: "2m" }) });
    }
  });
  const { statement } = synthesize(app).stacks[0].block("data.aws_iam_policy_document.mixed").dynamic;
  assert.equal(
    statement.map(({ content }) => content.sid),
    ["First", "${i1.key}", "Maybe", "Last"],
  );
  assert.equal(statement[1].content.dynamic.principals.content, { type: "${i1.key}", identifiers: ["${i2.value}"] });
  const directory = written(app, { engine });
  runEngine(engine, directory, "init");
  runEngine(engine, directory, "validate");
});

engineTest(test, "a value whose keys are unknown is filled, and null stays null", async (engine) => {
  const aws = await bindings("aws");
  const inputs = { some: [{ from_port: 1, self: true }], none: null, empty: [] };
  const declare = (stack) => Object.entries(inputs).map(([id, value]) => [id, new Local(stack, id, value)]);
  const [groups] = synthesize(
    appWith((stack) => {
      for (const [id, ingress] of declare(stack)) new aws.SecurityGroup(stack, id, { ingress });
    }),
  ).stacks;
  // The expression is evaluated on its own, since a cloud's resource cannot be applied here.
  const expressionOf = (id) => groups.block(`aws_security_group.${id}`).ingress.slice(2, -1);
  const values = evaluate(engine, (stack) =>
    Object.fromEntries(declare(stack).map(([id]) => [id, hcl({ raw: [expressionOf(id)] })])),
  );
  const unset = [
    "cidr_blocks",
    "description",
    "ipv6_cidr_blocks",
    "prefix_list_ids",
    "protocol",
    "security_groups",
    "to_port",
  ];
  const filled = { ...Object.fromEntries(unset.map((name) => [name, null])), from_port: 1, self: true };
  assert.equal(values, { some: [filled], none: null, empty: [] });
});

engineTest(
  test,
  "any other expression for a block is refused, with the forList to write",
  async () => {
    const tls = await bindings("tls");
    const [found, ...others] = diagnosticsOf((stack) => {
      new tls.CertRequest(stack, "a", {
        private_key_pem: new TerraformData(stack, "key").id,
        subject: new Local(stack, "subjects", []),
      });
    });
    assert.is(others.length, 0);
    assert.is(found.code, "invalid-value");
    assert.match(found.help, "subject: forList(items, (item) => ({ common_name: item.common_name,");
  },
  ["terraform"],
);

test.run();
