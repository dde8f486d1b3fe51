import type { Check } from "../check.js";
import { checkGraphCycles } from "./graph-cycles.js";
import { checkMoveCycles } from "./move-cycles.js";
import { checkSelfReferences } from "./self-references.js";

export const cycleChecks: Check[] = [checkGraphCycles, checkSelfReferences, checkMoveCycles];
