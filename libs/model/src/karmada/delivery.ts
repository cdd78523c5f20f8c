// The settings that a policy hands to its bindings as they are.
import { valueAt } from '../json.ts';
import type { KubeObject } from '../object.ts';
import { defaulting, flag, list, oneOf, struct, text } from '../schema/builders.ts';
import { failoverSchema } from './failover.ts';
import { placementSchema } from './placement.ts';

export const DEFAULT_SCHEDULER = 'default-scheduler';

export const suspensionFields = { dispatching: flag, dispatchingOnClusters: struct({}, { clusterNames: list(text) }) };

export const deliveryFields = {
  placement: placementSchema,
  conflictResolution: defaulting(oneOf('Abort', 'Overwrite'), 'Abort'),
  preserveResourcesOnDeletion: flag,
  propagateDeps: flag,
  failover: failoverSchema,
};

/** Picks those of these dotted paths at which an object asks for something. */
export const fieldsInUse =
  (...paths: string[]) =>
  (object: KubeObject): string[] =>
    paths.filter((path) => valueAt(object, ...path.split('.')));

export const IGNORED_DELIVERY_FIELDS = ['spec.failover'];
