import { compareText } from '@flotilla/base/json';
import type { Binding } from '@flotilla/kinds/binding';
import { type Policy, POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { identityOf, keyOf } from '@flotilla/kube';
import { type Static, Type } from '@sinclair/typebox';
import { pagedQuery, pageOf, pageSchema } from './paging.ts';
import { adminQuery, listing, passes } from './query.ts';
import { referenceSchema } from './schemas.ts';

const MAX_CLAIMS_SHOWN = 20;
const kind = Type.String({ enum: POLICY_KINDS.map((one) => one.kind) });

const item = Type.Object({
  kind,
  namespace: Type.Optional(Type.String()),
  name: Type.String(),
  priority: Type.Integer(),
  preemption: Type.String(),
  claimCount: Type.Integer(),
  claims: Type.Array(referenceSchema, {
    description: `The first ${MAX_CLAIMS_SHOWN} templates that it holds. /bindings?policy= has all.`,
  }),
});

function describe(
  { kind, metadata: { namespace, name }, spec }: Policy,
  held: readonly Binding[],
): Static<typeof item> {
  const { priority = 0, preemption = 'Never' } = spec;
  const claims = held.map((binding) => binding.spec.resource).sort((a, b) => compareText(identityOf(a), identityOf(b)));
  return {
    kind,
    namespace,
    name,
    priority,
    preemption,
    claimCount: claims.length,
    claims: claims.slice(0, MAX_CLAIMS_SHOWN),
  };
}

export const policiesQuery = adminQuery({
  path: '/policies',
  summary: 'Propagation policies, with what they claim',
  query: pagedQuery({
    kind,
    namespace: Type.String(),
    idle: Type.Boolean({ description: 'True for those that claim nothing' }),
  }),
  needs: listing(...POLICY_KINDS),
  reply: pageSchema(item),
  answer(query, { policies, bindingsByPolicy }) {
    const keyFor = ({ metadata }: Policy) => keyOf(metadata);
    const matching = policies
      .values()
      .filter(
        (policy) =>
          passes(query.kind, policy.kind) &&
          passes(query.namespace, policy.metadata.namespace ?? '') &&
          passes(query.idle, !bindingsByPolicy.has(keyFor(policy))),
      );
    return pageOf(matching, keyFor, (policy) => describe(policy, bindingsByPolicy.get(keyFor(policy))), query);
  },
});
