export { defaultEngine, findEngine, type InstalledEngine } from "./find.js";
