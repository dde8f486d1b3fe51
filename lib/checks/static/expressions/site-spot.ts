import type { Site } from "../../../graph/index.js";
import type { Place } from "../../../model/location.js";
import type { Spot } from "../spot.js";

/** A place in an expression. */
export interface SiteSpot extends Spot {
  readonly site: Pick<Site, "role" | "name" | "location" | "provisioner">;
  /** The nearest place that is known: that of the site, or of an object's entry in it. */
  readonly location: Place;
}

/** Made for every argument and entry, where a spread would be several times slower. */
export function atSite(spot: Spot, site: SiteSpot["site"], location = site.location): SiteSpot {
  const { survey, module, holder, scope, reach, dormant, tested } = spot;
  return { survey, module, holder, scope, reach, dormant, tested, site, location };
}
