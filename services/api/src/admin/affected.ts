// The workloads that a change to a policy bears on, for `flotilla apply` and `plan`.
import { actionOn } from '@flotilla/auth';
import { own } from '@flotilla/base/json';
import { destinationsOf, originOf } from '@flotilla/kinds/binding';
import { OVERRIDE_KINDS, type OverridePolicy } from '@flotilla/kinds/override-policy';
import { claimantKeyOf, type Policy, POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { NOT_PROPAGATED, rankOf, whyNotPropagated } from '@flotilla/kinds/template';
import { clusterOf } from '@flotilla/kinds/work';
import { identify, isTerminating, keyOf, type KubeObject, type ObjectReference, referenceTo } from '@flotilla/kube';
import { Type } from '@sinclair/typebox';
import { matchOf } from '../explain/details.ts';
import { overrideSelects, targets, wentInto } from '../explain/overrides.ts';
import { type Candidate, candidatesIn, worksCarrying } from '../explain/templates.ts';
import type { QueryContext } from './context.ts';
import { namedPolicy, policyName } from './named-policy.ts';
import { adminQuery } from './query.ts';
import { referenceSchema } from './schemas.ts';

interface Affected {
  readonly candidates: readonly Candidate[];
  readonly unsettled: number;
}

const isClaimable = (template: KubeObject, { exclusions, bindingsByTemplate, sharingOf }: QueryContext): boolean =>
  !sharingOf(template) &&
  !isTerminating(template) &&
  !whyNotPropagated(template, exclusions) &&
  !bindingsByTemplate.get(identify(template)).some((binding) => originOf(binding) === 'submitted');

async function affectedByPolicy(policy: Policy, context: QueryContext): Promise<Affected> {
  const key = keyOf(policy.metadata);
  const all = candidatesIn(policy.metadata.namespace, context);
  const isSelected = (one: Candidate) => rankOf(policy.spec.resourceSelectors, one) > 0;
  const held = all.filter(({ template }) => claimantKeyOf(template) === key);
  const wanted = all.filter(
    (one) => isSelected(one) && claimantKeyOf(one.template) !== key && isClaimable(one.template, context),
  );
  const free = wanted.filter(({ template }) => !claimantKeyOf(template));
  // A policy that preempts names its templates, so these are few.
  const contested = policy.spec.preemption === 'Always' ? wanted.filter(({ template }) => claimantKeyOf(template)) : [];
  const winners = await Promise.all(contested.map(async ({ template }) => (await matchOf(template, context))?.policy));
  const won = contested.filter((_, index) => winners[index] && keyOf(winners[index] as ObjectReference) === key);
  const isUnanswered = ({ template }: Candidate) => own(template.metadata.annotations, NOT_PROPAGATED) === undefined;
  return {
    candidates: [...held, ...free, ...won],
    unsettled: [...held.filter((one) => !isSelected(one)), ...free.filter(isUnanswered), ...won].length,
  };
}

function affectedByOverride(policy: OverridePolicy, context: QueryContext): Affected {
  const targeted = new Set(
    context.clusters.values().flatMap((cluster) => (targets(policy, cluster) ? cluster.metadata.name : [])),
  );
  const candidates = candidatesIn(policy.metadata.namespace, context).filter((one) => {
    const works = worksCarrying(one.template, context);
    const homes = [
      ...works.map(clusterOf),
      ...context.bindingsByTemplate.get(identify(one.template)).flatMap(destinationsOf),
    ];
    return (
      works.some((work) => wentInto(policy, work)) ||
      (homes.some((name) => targeted.has(name)) && overrideSelects(policy, one))
    );
  });
  return { candidates, unsettled: 0 };
}

export const affectedQuery = adminQuery({
  path: '/affected',
  summary: 'Every template that a policy holds or overrides, or is about to',
  query: Type.Object(
    { kind: Type.String({ enum: [...POLICY_KINDS, ...OVERRIDE_KINDS].map(({ kind }) => kind) }), ...policyName },
    { additionalProperties: false },
  ),
  needs: () => [],
  reply: Type.Object({
    workloads: Type.Array(referenceSchema),
    unsettled: Type.Integer({ description: 'How many of them the detector has yet to claim or to release' }),
  }),
  async answer(query, context) {
    const { policies, overrides, bindingsByTemplate, allows } = context;
    const ofKind = <T extends KubeObject>(stored: { get(key: string): T | undefined }) => ({
      get: (key: string) => (stored.get(key)?.kind === query.kind ? stored.get(key) : undefined),
    });
    const { candidates, unsettled } = POLICY_KINDS.some(({ kind }) => kind === query.kind)
      ? await affectedByPolicy(namedPolicy(POLICY_KINDS, ofKind(policies), query, context), context)
      : affectedByOverride(namedPolicy(OVERRIDE_KINDS, ofKind(overrides), query, context), context);
    const isVisible = ({ kind, template }: Candidate) =>
      bindingsByTemplate.has(identify(template)) || allows(actionOn('get', kind, template.metadata));
    return { workloads: candidates.filter(isVisible).map(({ template }) => referenceTo(template)), unsettled };
  },
});
