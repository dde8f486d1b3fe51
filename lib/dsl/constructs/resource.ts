import { blockClass } from "./block-class.js";
import { CLASS_TYPE, type ResourceType } from "./records.js";

/** The class of a resource, data source or ephemeral resource. Its type is whatever the caller declares. */
export function resourceClass<Class = unknown>(resourceType: ResourceType): Class {
  const { mode, type } = resourceType;
  const qualifier = mode === "managed" ? type : `${mode}.${type}`;
  const Resource = blockClass({
    className: qualifier,
    qualifier,
    // Made for every resource, where a spread would be several times slower.
    record({ container, site, name, id, check, args, options, repetition }) {
      return { kind: "resource", resourceType, container, site, name, id, check, args, options, repetition };
    },
  });
  return Object.assign(Resource, { [CLASS_TYPE]: resourceType }) as Class;
}
