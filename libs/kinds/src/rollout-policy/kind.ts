import type { Resource } from '@flotilla/kube';
import { column, type Kind } from '@flotilla/kube/kind';
import {
  checkDuration,
  checkEach,
  checkName,
  count,
  defaulting,
  dnsLabel,
  type Faults,
  flag,
  list,
  struct,
  text,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { affinitySchema, checkAffinity } from '../placement/index.ts';
import { checkSelectors, inNamespaceOf, resourceSelectorSchema } from '../template/index.ts';

const MOST_REVISIONS = 20;
/** The stage of the clusters that no other takes. It comes last. */
export const LAST_STAGE = 'others';

const stage = struct(
  { name: text },
  { clusterAffinity: affinitySchema, maxConcurrent: count, soak: text, deadline: text, requiresApproval: flag },
);

const spec = struct(
  { resourceSelectors: list(resourceSelectorSchema), stages: list(stage) },
  { revisionHistoryLimit: defaulting(count, 5) },
);

export type Stage = Static<typeof stage>;
/** The order in which a change to a template, or to its overrides, reaches the clusters. */
export type RolloutPolicy = Resource<Static<typeof spec>>;

function* checkStage(at: string, stage: Stage, stages: readonly Stage[]): Faults {
  const { name, clusterAffinity, maxConcurrent, soak, deadline } = stage;
  yield* checkName(`${at}.name`, name, dnsLabel);
  if (stages.find((one) => one.name === name) !== stage) yield { field: `${at}.name`, message: 'is used twice' };
  if (name === LAST_STAGE && (clusterAffinity || stage !== stages.at(-1))) {
    yield { field: `${at}.name`, message: `"${name}" is for a last stage with no clusterAffinity` };
  }
  if (clusterAffinity) yield* checkAffinity(`${at}.clusterAffinity`, clusterAffinity);
  else if (stage !== stages.at(-1)) {
    yield { field: `${at}.clusterAffinity`, message: 'is required, or the stages after this one would be empty' };
  }
  if (maxConcurrent === 0) yield { field: `${at}.maxConcurrent`, message: 'must be at least 1' };
  yield* checkDuration(`${at}.soak`, soak);
  yield* checkDuration(`${at}.deadline`, deadline);
}

export const RolloutPolicy: Kind<RolloutPolicy> = {
  apiVersion: 'flotilla.dev/v1alpha1',
  kind: 'RolloutPolicy',
  plural: 'rolloutpolicies',
  shortNames: ['rp'],
  namespaced: true,
  schema: withObjectHeader(struct({ spec }, {})),
  hasStatus: false,
  affectsPlans: true,
  access: { read: 'view', write: 'edit' },
  applyOrder: 60,
  columns: [column('Stages', 'spec.stages[*].name')],
  onWrite: (policy) => ({
    ...policy,
    spec: { ...policy.spec, resourceSelectors: inNamespaceOf(policy.metadata, policy.spec.resourceSelectors) },
  }),
  *validate({ metadata, spec }) {
    for (const key of ['resourceSelectors', 'stages'] as const) {
      if (spec[key].length === 0) yield { field: `spec.${key}`, message: 'needs at least one' };
    }
    yield* checkSelectors(metadata, spec.resourceSelectors);
    yield* checkEach('spec.stages', spec.stages, (at, one) => checkStage(at, one, spec.stages));
    if ((spec.revisionHistoryLimit ?? 0) > MOST_REVISIONS) {
      yield { field: 'spec.revisionHistoryLimit', message: `must be at most ${MOST_REVISIONS}` };
    }
  },
};
