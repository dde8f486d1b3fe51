export type { GraphData, GraphNode, NodeKind } from "./graph.js";
export {
  attributeName,
  literalIndex,
  type Names,
  type NarrowRead,
  namesIn,
  resolveReference,
  type Target,
} from "./resolve.js";
export { forEachHolder, forEachSite, type Holder, type Role, type Site } from "./sites.js";
