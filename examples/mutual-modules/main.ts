// A bucket's policy needs the CDN's identity, and the CDN needs the bucket's name. That is no cycle, as long as each
// read names one output. cycle.ts shows what a computed key does to that.
import { App, at, bind, forward, Output, Stack } from "tfsynth";
import { Bucket, Cdn } from "./modules.js";

const app = new App();

const single = new Stack(app, "single");
const identity = forward<string>();
const bucket = new Bucket(single, "bucket", { name: "site", reader: identity });
const cdn = new Cdn(single, "cdn", { name: "edge", origin: bucket.name });
bind(identity, cdn.identity);
new Output(single, "policy", { value: bucket.policy });
new Output(single, "summary", { value: cdn.summary });

const repeated = new Stack(app, "repeated");
const identities = forward<Record<string, string>>();
const buckets = Bucket.forEach(repeated, "bucket", ["blog", "shop"], (each) => ({
  name: each.key,
  reader: at(identities, each.key),
}));
const cdns = Cdn.forEach(repeated, "cdn", ["blog", "shop"], (each) => ({
  name: each.key,
  origin: at({ blog: buckets.blog.name, shop: buckets.shop.name }, each.key),
}));
// A table of reads with literal keys: each waits for one output, however the table is indexed.
bind(identities, { blog: cdns.blog.identity, shop: cdns.shop.identity });
new Output(repeated, "policy", { value: buckets.shop.policy });
new Output(repeated, "summary", { value: cdns.blog.summary });

export default app;
