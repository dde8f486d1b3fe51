import type { Site } from "../../../graph/index.js";
import type { Place } from "../../../model/location.js";
import type { Spot } from "../spot.js";

/** A place in an expression. */
export interface SiteSpot extends Spot {
  readonly site: Pick<Site, "role" | "name" | "location" | "provisioner">;
  /** The nearest place that is known: that of the site, or of an object's entry in it. */
  readonly location: Place;
}
