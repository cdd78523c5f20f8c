import type { Resource } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import {
  checkEach,
  checkName,
  labelValue,
  list,
  oneOf,
  qualifiedName,
  struct,
  text,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { affinitySchema, checkAffinity } from '../placement/index.ts';

const conditionMatch = struct(
  { conditionType: text, operator: oneOf('In', 'NotIn'), statusValues: list(oneOf('True', 'False', 'Unknown')) },
  {},
);

const spec = struct(
  { taints: list(struct({ key: text, effect: oneOf('NoSchedule', 'NoExecute') }, { value: text })) },
  { targetClusters: affinitySchema, addOnConditions: list(conditionMatch), removeOnConditions: list(conditionMatch) },
);

/** Taints clusters by their conditions. It is how an operator asks for a failed cluster to be evicted from. */
export type ClusterTaintPolicy = Resource<Static<typeof spec>>;

export const ClusterTaintPolicy: Kind<ClusterTaintPolicy> = {
  apiVersion: 'policy.karmada.io/v1alpha1',
  kind: 'ClusterTaintPolicy',
  plural: 'clustertaintpolicies',
  categories: ['karmada-io'],
  namespaced: false,
  schema: withObjectHeader(struct({ spec }, {})),
  hasStatus: false,
  affectsPlans: true,
  *validate({ spec: { taints, targetClusters } }) {
    if (taints.length === 0) yield { field: 'spec.taints', message: 'needs at least one taint' };
    yield* checkEach('spec.taints', taints, function* (field, taint) {
      yield* checkName(`${field}.key`, taint.key, qualifiedName);
      yield* checkName(`${field}.value`, taint.value ?? '', labelValue);
      if (taints.find(({ key, effect }) => key === taint.key && effect === taint.effect) !== taint) {
        yield { field, message: 'repeats the key and effect of another' };
      }
    });
    yield* checkAffinity('spec.targetClusters', targetClusters);
  },
};
