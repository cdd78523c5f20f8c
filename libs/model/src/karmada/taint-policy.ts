import type { Static } from '@sinclair/typebox';
import type { Kind } from '../kinds/kind.ts';
import { labelValue, qualifiedName } from '../names.ts';
import type { Resource } from '../object.ts';
import { list, oneOf, struct, text } from '../schema/builders.ts';
import { withObjectHeader } from '../schema/schema.ts';
import { checkEach, checkName } from '../validation.ts';
import { affinitySchema } from './placement.ts';
import { checkAffinity } from './placement-rules.ts';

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
