// What a live view needs besides its data: who is looking, and when to look again.
import { actionOn } from '@flotilla/auth';
import { compareText } from '@flotilla/base/json';
import { BINDING_KINDS, ResourceBinding } from '@flotilla/kinds/binding';
import { Cluster, isExecutionNamespace } from '@flotilla/kinds/cluster';
import { POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { builtIn } from '@flotilla/kube/built-in';
import { Type } from '@sinclair/typebox';
import { adminQuery, listing } from './query.ts';

const MAX_WAIT_SECONDS = 10;

export const sessionQuery = adminQuery({
  path: '/session',
  summary: 'The caller, and what they may look at',
  query: Type.Object({}, { additionalProperties: false }),
  needs: () => [],
  reply: Type.Object({
    user: Type.String(),
    seesClusters: Type.Boolean(),
    seesEverywhere: Type.Boolean({ description: 'They may list bindings and policies with no namespace' }),
    namespaces: Type.Array(Type.String(), { description: 'Those in which they may list bindings' }),
    warnings: Type.Optional(Type.Array(Type.String(), { description: 'What is wrong with the store, or about to be' })),
  }),
  answer: (_query, { caller, allows, objectsOf, storeWarnings }) => ({
    user: caller.name,
    seesClusters: listing(Cluster)({}).every(allows),
    seesEverywhere: listing(...BINDING_KINDS, ...POLICY_KINDS)({}).every(allows),
    namespaces: objectsOf(builtIn.Namespace)
      .map(({ metadata }) => metadata.name)
      .filter(
        (namespace) => !isExecutionNamespace(namespace) && allows(actionOn('list', ResourceBinding, { namespace })),
      )
      .sort(compareText),
    warnings: storeWarnings(),
  }),
});

export const changesQuery = adminQuery({
  path: '/changes',
  summary: 'Answers once anything has changed since a revision, or when the time is up',
  query: Type.Object(
    {
      after: Type.Optional(Type.Integer({ minimum: 0 })),
      timeoutSeconds: Type.Optional(Type.Integer({ minimum: 1, maximum: MAX_WAIT_SECONDS, default: MAX_WAIT_SECONDS })),
    },
    { additionalProperties: false },
  ),
  needs: () => [],
  reply: Type.Object({ revision: Type.Integer() }),
  answer: async ({ after = 0, timeoutSeconds = MAX_WAIT_SECONDS }, { revisionAfter }) => ({
    revision: await revisionAfter(after, timeoutSeconds * 1000),
  }),
});
