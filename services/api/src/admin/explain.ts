import { OVERRIDE_KINDS } from '@flotilla/kinds/override-policy';
import { POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { ROLLOUT_KINDS } from '@flotilla/kinds/rollout-policy';
import { Type } from '@sinclair/typebox';
import { explanationSchema, policyExplanationSchema } from '../explain/explanation.ts';
import { explainOverride, overrideExplanationSchema } from '../explain/override-policy.ts';
import { explainPolicy } from '../explain/policy.ts';
import { explainRolloutPolicy, rolloutPolicyExplanationSchema } from '../explain/rollout-policy.ts';
import { explainWorkload } from '../explain/workload.ts';
import { namedPolicy, policyName } from './named-policy.ts';
import { nameWithin, templateKindNamed, workloadName } from './named-workload.ts';
import { adminQuery } from './query.ts';

export const explainQuery = adminQuery({
  path: '/explain',
  summary: 'Where a workload is and why, what it waits for, and what to do about it',
  query: Type.Object(workloadName, { additionalProperties: false }),
  // They depend on the kind.
  needs: () => [],
  reply: explanationSchema,
  answer(query, context) {
    const kind = templateKindNamed(query.kind, context.allObjects.catalog());
    return explainWorkload(kind, nameWithin(kind, query), context);
  },
});

export const explainPolicyQuery = adminQuery({
  path: '/explain-policy',
  summary: 'What a policy holds, loses and nearly selects, and why',
  query: Type.Object(policyName, { additionalProperties: false }),
  needs: () => [],
  reply: policyExplanationSchema,
  answer: (query, context) => explainPolicy(namedPolicy(POLICY_KINDS, context.policies, query, context), context),
});

export const explainOverrideQuery = adminQuery({
  path: '/explain-override',
  summary: 'What an override policy changes and nearly selects, and on which clusters',
  query: Type.Object(policyName, { additionalProperties: false }),
  needs: () => [],
  reply: overrideExplanationSchema,
  answer: (query, context) => explainOverride(namedPolicy(OVERRIDE_KINDS, context.overrides, query, context), context),
});

export const explainRolloutQuery = adminQuery({
  path: '/explain-rollout',
  summary: 'What a rollout policy stages and nearly selects, and the stage of each cluster',
  query: Type.Object(policyName, { additionalProperties: false }),
  needs: () => [],
  reply: rolloutPolicyExplanationSchema,
  answer: (query, context) =>
    explainRolloutPolicy(namedPolicy(ROLLOUT_KINDS, context.rolloutPolicies, query, context), context),
});
