import type { Environment } from '@flotilla/base';
import {
  checkLabelSelector,
  conditionsSchema,
  labelSelectorSchema,
  type ObjectName,
  type Resource,
} from '@flotilla/kube';
import { column, type Kind, wide } from '@flotilla/kube/kind';
import {
  checkDuration,
  checkEach,
  count,
  defaulting,
  described,
  type Faults,
  flag,
  int64,
  list,
  struct,
  text,
  withObjectHeader,
} from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';
import { rolloutStatusSchema } from '../binding/index.ts';
import { checkSelectors, inNamespaceOf, resourceSelectorSchema } from '../template/index.ts';
import { checkStage, stageSchema } from './stage.ts';

const MAX_REVISIONS = 20;

const spec = struct(
  {
    stages: described(
      'A change reaches a stage only while every stage before it is healthy on that change.',
      list(stageSchema),
    ),
  },
  {
    resourceSelectors: described(
      'Selects templates as a PropagationPolicy does. The three ways of selecting add up.',
      list(resourceSelectorSchema),
    ),
    labelSelector: described('Selects objects of every kind by their labels.', labelSelectorSchema),
    helmRelease: described(
      'Selects the objects of a Helm release.',
      struct(
        { name: described('The name of the release.', text) },
        { namespace: described('Its namespace. A ClusterRolloutPolicy needs this.', text) },
      ),
    ),
    together: described('All that it selects is one release.', flag),
    settle: described(
      "How long a release's objects must stay as they are before their changes become a revision. The default is 2s.",
      text,
    ),
    undoOnHalt: described('A halt sends every cluster the last completed revision.', flag),
    restrictApproval: described('Approving, and changing this policy, take the verb approve on it.', flag),
    revisionHistoryLimit: described(
      'How many earlier revisions are kept, up to 20. The last two completed ones always are.',
      defaulting(count, 5),
    ),
  },
);

const status = struct(
  {},
  {
    observedGeneration: described('The generation that this status is for.', int64),
    conditions: described('The state of the release, for tools that wait on conditions.', conditionsSchema),
    rollout: described('The progress of the release.', rolloutStatusSchema),
  },
);

/** A RolloutPolicy or, with no namespace, a ClusterRolloutPolicy. */
export type RolloutPolicy = Resource<Static<typeof spec>, Static<typeof status>>;

function* checkPolicy({ metadata, spec }: RolloutPolicy, _stored: unknown, environment: Environment): Faults {
  const { stages, resourceSelectors, labelSelector, helmRelease } = spec;
  if (!resourceSelectors?.length && !labelSelector && !helmRelease) {
    yield { field: 'spec.resourceSelectors', message: 'needs at least one, or else a labelSelector or a helmRelease' };
  }
  if (stages.length === 0) yield { field: 'spec.stages', message: 'needs at least one' };
  yield* checkSelectors(metadata, resourceSelectors);
  yield* checkLabelSelector('spec.labelSelector', labelSelector);
  if (helmRelease && !(helmRelease.namespace ?? metadata.namespace)) {
    yield { field: 'spec.helmRelease.namespace', message: 'is required' };
  }
  yield* checkEach('spec.stages', stages, (at, one) => checkStage(at, one, { policy: metadata, stages }, environment));
  yield* checkDuration('spec.settle', spec.settle);
  if (spec.settle !== undefined && !spec.together) yield { field: 'spec.settle', message: 'needs together: true' };
  if ((spec.revisionHistoryLimit ?? 0) > MAX_REVISIONS) {
    yield { field: 'spec.revisionHistoryLimit', message: `must be at most ${MAX_REVISIONS}` };
  }
}

const rolloutKind = (
  own: Pick<Kind, 'kind' | 'plural' | 'shortNames' | 'namespaced' | 'access' | 'affectsPlans' | 'isNotedInPlans'>,
): Kind<RolloutPolicy> => ({
  ...own,
  apiVersion: 'flotilla.dev/v1alpha1',
  schema: withObjectHeader(
    described(
      'The order in which a change to a template, or to its overrides, reaches the clusters.',
      struct(
        { spec: described('What is staged, and the stages.', spec) },
        { status: described('Only a release has one. Any other rollout is on its binding.', status) },
      ),
    ),
  ),
  hasStatus: true,
  applyOrder: 60,
  columns: [
    column('Stages', 'spec.stages[*].name'),
    column('Revision', 'status.rollout.revision'),
    column('Phase', 'status.rollout.phase'),
    wide(column('Message', 'status.rollout.message')),
  ],
  onWrite({ spec, ...policy }) {
    const resourceSelectors = spec.resourceSelectors && inNamespaceOf(policy.metadata, spec.resourceSelectors);
    return { ...policy, spec: { ...spec, resourceSelectors } };
  },
  validate: checkPolicy,
});

export const RolloutPolicy = rolloutKind({
  kind: 'RolloutPolicy',
  plural: 'rolloutpolicies',
  shortNames: ['rp'],
  namespaced: true,
  affectsPlans: true,
  access: { read: 'view', write: 'edit' },
});

export const ClusterRolloutPolicy = rolloutKind({
  kind: 'ClusterRolloutPolicy',
  plural: 'clusterrolloutpolicies',
  shortNames: ['crp'],
  namespaced: false,
  isNotedInPlans: true,
  access: { read: 'console' },
});

export const ROLLOUT_KINDS = [RolloutPolicy, ClusterRolloutPolicy];

export const rolloutKindOf = ({ namespace }: ObjectName): Kind<RolloutPolicy> =>
  namespace ? RolloutPolicy : ClusterRolloutPolicy;
