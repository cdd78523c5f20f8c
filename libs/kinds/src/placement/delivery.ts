// The settings that a policy hands to its bindings as they are.
import { defaulting, flag, list, oneOf, struct, text } from '@flotilla/kube/schema';
import { failoverSchema } from './failover.ts';
import { placementSchema } from './schema.ts';

export const DEFAULT_SCHEDULER = 'default-scheduler';

export const suspensionFields = { dispatching: flag, dispatchingOnClusters: struct({}, { clusterNames: list(text) }) };

export const deliveryFields = {
  placement: placementSchema,
  conflictResolution: defaulting(oneOf('Abort', 'Overwrite'), 'Abort'),
  preserveResourcesOnDeletion: flag,
  propagateDeps: flag,
  failover: failoverSchema,
};
