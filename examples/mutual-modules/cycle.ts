// A mistake, on purpose: with a computed key, each module reads the whole of the other. Run `synth cycle.ts`.
import { App, at, bind, forward, Stack } from "tfsynth";
import { Bucket, Cdn } from "./modules.js";

const app = new App();
const stack = new Stack(app, "repeated");
const sites = ["blog", "shop"];

const cdns = forward<Record<string, { identity: string }>>();
const buckets = Bucket.forEach(stack, "bucket", sites, (each) => ({
  name: each.key,
  reader: at(cdns, each.key).identity,
}));
const declared = Cdn.forEach(stack, "cdn", sites, (each) => ({
  name: each.key,
  origin: at(buckets, each.key).name,
}));
bind(cdns, declared);

export default app;
