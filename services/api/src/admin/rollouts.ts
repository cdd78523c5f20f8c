// Releases, and the workloads that are staged by themselves.
import { compareStates } from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { FlotillaError } from '@flotilla/base';
import { compareText, stringAt } from '@flotilla/base/json';
import { BINDING_KINDS, type RolloutStatus } from '@flotilla/kinds/binding';
import { ROLLOUT_KINDS, rolloutKindOf, type RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { conditionOf, groupKindOf, identityOf, keyOf, type ObjectReference, referenceTo } from '@flotilla/kube';
import { notFound } from '@flotilla/kube/kind';
import { Type } from '@sinclair/typebox';
import { openAssessor } from '../explain/assessor.ts';
import { describeRollout, rolloutSchema } from '../explain/rollout.ts';
import type { QueryContext } from './context.ts';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';
import { listingBindingsOf } from './rights.ts';
import { referenceSchema, stateSchema } from './schemas.ts';

const MAX_OBJECTS_SHOWN = 200;

/** What waits for a person comes first. */
const PHASES: readonly RolloutStatus['phase'][] = [
  'Halted',
  'AwaitingApproval',
  'Paused',
  'Undone',
  'AwaitingWindow',
  'Progressing',
  'Soaking',
  'Complete',
];

interface Row {
  readonly subject: ObjectReference;
  readonly rollout: RolloutStatus;
}

const progressOf = ({ metadata, status }: RolloutPolicy): RolloutStatus =>
  status?.rollout ?? {
    policy: metadata.name,
    together: true,
    revision: 0,
    phase: 'Progressing',
    message: 'The binding service has not taken it in yet',
    history: [],
  };

const releasesIn = ({ rolloutPolicies }: QueryContext): Row[] =>
  rolloutPolicies
    .values()
    .filter(({ spec }) => spec.together)
    .map((policy) => ({ subject: referenceTo(policy), rollout: progressOf(policy) }));

const stagedAloneIn = ({ bindings }: QueryContext): Row[] =>
  bindings
    .values()
    .flatMap(({ spec, status }) =>
      status?.rollout && !status.rollout.together ? { subject: spec.resource, rollout: status.rollout } : [],
    );

export const rolloutsQuery = adminQuery({
  path: '/rollouts',
  summary: 'Each release, and each workload that is staged by itself. Those that wait for a person come first.',
  query: pagedQuery({ namespace: Type.String({ description: 'Empty for the cluster-scoped ones' }) }),
  needs: listing(...ROLLOUT_KINDS, ...BINDING_KINDS),
  reply: pageSchema(
    Type.Object({
      subject: { ...referenceSchema, description: "A release's policy, or else the workload" },
      isRelease: Type.Boolean(),
      revision: Type.Integer(),
      createdAt: Type.Optional(Type.String({ description: 'Of the revision' })),
      phase: Type.String(),
      message: Type.String(),
      stages: Type.Array(Type.Object({ name: Type.String(), phase: Type.String() })),
    }),
  ),
  answer: (query, context) =>
    pageOf(
      [...releasesIn(context), ...stagedAloneIn(context)].filter(({ subject }) =>
        passes(query.namespace, subject.namespace ?? ''),
      ),
      ({ subject, rollout }) => `${PHASES.indexOf(rollout.phase)} ${keyOf(subject)} ${groupKindOf(subject)}`,
      ({ subject, rollout: { together = false, revision, phase, message, history, stages = [] } }) => ({
        subject,
        isRelease: together,
        revision,
        createdAt: history.at(-1)?.createdAt,
        phase,
        message,
        stages: [...stages],
      }),
      query,
    ),
});

/** The most severe first, and only those that the caller may list. */
async function objectsIn({ metadata }: RolloutPolicy, context: QueryContext) {
  const assessor = await openAssessor(context);
  return context.bindingsByRolloutPolicy
    .get(keyOf(metadata))
    .filter(({ status }) => status?.rollout?.together)
    .filter((binding) => context.allows(listingBindingsOf(binding.metadata)))
    .map((binding) => ({ workload: binding.spec.resource, state: assessor.stateOf(binding.spec.resource, binding) }))
    .sort((a, b) => compareStates(a.state, b.state) || compareText(identityOf(a.workload), identityOf(b.workload)));
}

export const releaseQuery = adminQuery({
  path: '/release',
  summary: "A release's stages and clusters, its history and its objects",
  query: Type.Object(
    {
      namespace: Type.Optional(Type.String({ description: 'Left out for a ClusterRolloutPolicy' })),
      name: Type.String({ pattern: '^[^/]+$', description: 'The name of its policy' }),
    },
    { additionalProperties: false },
  ),
  needs(query) {
    const name = { namespace: stringAt(query, 'namespace'), name: stringAt(query, 'name') ?? '' };
    return [actionOn('get', rolloutKindOf(name), name)];
  },
  reply: Type.Object({
    policy: referenceSchema,
    rollout: rolloutSchema,
    unfinished: Type.Optional(Type.String({ description: 'Why it is not complete, although every stage has passed' })),
    objectCount: Type.Integer(),
    objects: Type.Array(Type.Object({ workload: referenceSchema, state: stateSchema }), {
      description: `Up to ${MAX_OBJECTS_SHOWN} of them, the most severe first`,
    }),
  }),
  async answer(name, context) {
    const policy = context.rolloutPolicies.get(keyOf(name));
    if (!policy) throw notFound(rolloutKindOf(name), name.name);
    if (!policy.spec.together) {
      throw new FlotillaError('NotFound', `policy "${keyOf(name)}" is no release: it stages each workload by itself`);
    }
    const [objects, complete] = [await objectsIn(policy, context), conditionOf(policy, 'Complete')];
    return {
      policy: referenceTo(policy),
      rollout: describeRollout(progressOf(policy), policy),
      unfinished: complete?.reason === 'NotHealthy' ? complete.message : undefined,
      objectCount: objects.length,
      objects: objects.slice(0, MAX_OBJECTS_SHOWN),
    };
  },
});
