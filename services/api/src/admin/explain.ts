import { actionOn } from '@flotilla/auth';
import {
  bindingKindOf,
  type Catalog,
  ClusterPropagationPolicy,
  FlotillaError,
  likeliest,
  isTemplateKind,
  keyOf,
  type Kind,
  policyKindOf,
  ResourceBinding,
  splitApiVersion,
} from '@flotilla/model';
import { Type } from '@sinclair/typebox';
import { explanationSchema, policyExplanationSchema } from '../explain/explanation.ts';
import { eventsOf, gather } from '../explain/gather.ts';
import { explainPolicy } from '../explain/policy.ts';
import { explainWorkload } from '../explain/workload.ts';
import { adminQuery } from './query.ts';

/** By any name that kubectl takes. */
function kindNamed(written: string, { stored }: Catalog): Kind {
  const [, alias = '', group] = /^([^.]*)(?:\.(.*))?$/s.exec(written.toLowerCase()) ?? [];
  const aliasesOf = ({ kind, plural, singular = '', shortNames = [] }: Kind) => [
    kind.toLowerCase(),
    plural,
    singular,
    ...shortNames,
  ];
  const kind = stored.find(
    (one) => aliasesOf(one).includes(alias) && (group === undefined || group === splitApiVersion(one.apiVersion).group),
  );
  if (kind && isTemplateKind(kind)) return kind;
  if (kind) {
    throw new FlotillaError('BadRequest', `${kind.plural} belong to the control plane, and are never propagated`);
  }
  const meant = likeliest(alias, stored.filter(isTemplateKind).flatMap(aliasesOf));
  throw new FlotillaError(
    'NotFound',
    `there is no kind "${written}" here; ${meant ? `did you mean ${meant}?` : 'is its CRD installed on the control plane?'}`,
  );
}

const name = Type.String({ minLength: 1 });

export const explainQuery = adminQuery({
  path: '/explain',
  summary: 'Where a workload is and why, what it waits for, and what to do about it',
  query: Type.Object(
    {
      kind: Type.String({ minLength: 1, description: 'As kubectl takes it, such as deploy or deployments.apps' }),
      namespace: Type.Optional(Type.String()),
      name,
    },
    { additionalProperties: false },
  ),
  // They depend on the kind.
  needs: () => [],
  reply: explanationSchema,
  async answer(query, sources) {
    const kind = kindNamed(query.kind, sources.inventory.catalog());
    const namespace = kind.namespaced ? query.namespace || 'default' : undefined;
    const facts = await gather(kind, { namespace, name: query.name }, sources);
    return { ...explainWorkload(facts), events: eventsOf(facts, sources) };
  },
});

export const explainPolicyQuery = adminQuery({
  path: '/explain-policy',
  summary: 'What a policy holds, loses and nearly selects, and why',
  query: Type.Object(
    {
      namespace: Type.Optional(
        Type.String({ description: 'If that has no policy of this name, a cluster-wide one is meant' }),
      ),
      name,
    },
    { additionalProperties: false },
  ),
  needs: () => [],
  reply: policyExplanationSchema,
  answer({ namespace, name: wanted }, sources) {
    const { policies, require, allows } = sources;
    const asked = { namespace: namespace || undefined, name: wanted };
    const wide = allows(actionOn('get', ClusterPropagationPolicy, { name: wanted })) ? policies.get(wanted) : undefined;
    const policy = policies.get(keyOf(asked)) ?? wide;
    const { metadata = asked } = policy ?? {};
    require(actionOn('get', policyKindOf(metadata), metadata));
    if (!policy) throw new FlotillaError('NotFound', `there is no policy "${keyOf(asked)}"`);
    require(actionOn('list', bindingKindOf(metadata), { namespace: metadata.namespace }));
    if (!metadata.namespace) require(actionOn('list', ResourceBinding, {}));
    return explainPolicy(policy, sources);
  },
});
