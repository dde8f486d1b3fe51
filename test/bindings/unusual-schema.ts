// What no pinned provider has: map and group nesting, every `nested_type`, colliding names and awkward text.
const required = (type: unknown) => ({ type, required: true });
const optional = (type: unknown) => ({ type, optional: true });
const computed = (type: unknown) => ({ type, computed: true });

const item = { attributes: { name: required("string"), size: optional("number"), serial: computed("string") } };
const block = (nesting_mode: string, more = {}) => ({ nesting_mode, block: item, ...more });
const nested = (nesting_mode: string) => ({ nested_type: { ...item, nesting_mode }, optional: true });
const pair = ["object", { left: "string", right: ["list", "number"] }];

export const AWKWARD_TEXT = "Ends */ early.\r\n}\nexport const injected: 1;\u2028@deprecated `${x}` $& \\ 'é'";

/** Names that mean something to JavaScript, to JSON Schema or to a file's syntax. */
export const AWKWARD_NAMES = [
  "$ref",
  "1",
  "__proto__",
  "a-b",
  "constructor",
  "description",
  "id",
  "it's\\",
  "new",
  "properties",
  "tsType",
];

const empty = { block: {} };
const colliding =
  "record input block provider string object optional_string set_of vnic_2 vnic2 data_set dataset thing_args";

const provider = {
  provider: { block: { attributes: { token: { ...required("string"), sensitive: true } } } },
  resource_schemas: {
    ...Object.fromEntries(colliding.split(" ").map((name) => [`odd_${name}`, empty])),
    odd_names: { block: { attributes: Object.fromEntries(AWKWARD_NAMES.map((name) => [name, optional("string")])) } },
    odd_thing: {
      block: {
        description: AWKWARD_TEXT,
        attributes: {
          id: { type: "string", optional: true, computed: true },
          title: { ...required("string"), description: AWKWARD_TEXT },
          old: { ...optional("bool"), description: "It was once useful.", deprecated: true },
          arn: computed("string"),
          secret: { ...optional("string"), write_only: true },
          anything: optional("dynamic"),
          zones: optional(["set", "string"]),
          tags: optional(["map", "string"]),
          tuple: optional(["tuple", ["string", "number"]]),
          pair: optional(pair),
          pairs: optional(["map", ["list", pair]]),
          nested_single: nested("single"),
          nested_list: nested("list"),
          nested_set: nested("set"),
          nested_map: nested("map"),
        },
        block_types: {
          single: block("single"),
          group: block("group"),
          list: block("list"),
          only: block("list", { min_items: 1, max_items: 1 }),
          set: block("set"),
          map: block("map"),
          marker: { nesting_mode: "list", max_items: 1, block: {} },
        },
      },
    },
  },
  data_source_schemas: {
    odd_thing: {
      block: {
        attributes: { id: { type: "string", optional: true, computed: true } },
        block_types: { list: { nesting_mode: "list", block: { attributes: { query: required("string") } } } },
      },
    },
  },
  functions: {
    delete: {
      description: AWKWARD_TEXT,
      parameters: [{ name: "default", type: pair }],
      variadic_parameter: { name: "default", type: "number", is_nullable: true },
      return_type: ["list", pair],
    },
  },
};

export const UNUSUAL_SCHEMA = JSON.stringify({
  format_version: "1.0",
  provider_schemas: { "example.com/acme/odd": provider },
});
