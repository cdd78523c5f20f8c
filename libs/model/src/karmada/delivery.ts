// The settings that a policy hands to its bindings as they are.
import { valueAt } from '../json.ts';
import type { KubeObject } from '../object.ts';
import { defaulting, flag, int32, list, oneOf, struct, text } from '../schema/builders.ts';
import { placementSchema } from './placement.ts';

export const DEFAULT_SCHEDULER = 'default-scheduler';

const statePreservation = struct({ rules: list(struct({ aliasLabelName: text, jsonPath: text }, {})) }, {});

const failover = struct(
  {},
  {
    application: struct(
      { decisionConditions: struct({}, { tolerationSeconds: defaulting(int32, 300) }) },
      {
        purgeMode: defaulting(oneOf('Directly', 'Gracefully', 'Never'), 'Gracefully'),
        gracePeriodSeconds: int32,
        statePreservation,
      },
    ),
    cluster: struct({}, { purgeMode: defaulting(oneOf('Directly', 'Gracefully'), 'Gracefully'), statePreservation }),
  },
);

export const suspensionFields = { dispatching: flag, dispatchingOnClusters: struct({}, { clusterNames: list(text) }) };

export const deliveryFields = {
  placement: placementSchema,
  conflictResolution: defaulting(oneOf('Abort', 'Overwrite'), 'Abort'),
  preserveResourcesOnDeletion: flag,
  propagateDeps: flag,
  failover,
};

/** Picks those of these dotted paths at which an object asks for something. */
export const fieldsInUse =
  (...paths: string[]) =>
  (object: KubeObject): string[] =>
    paths.filter((path) => valueAt(object, ...path.split('.')));

export const IGNORED_DELIVERY_FIELDS = ['spec.propagateDeps', 'spec.failover'];
