// What an explanation adds to the inputs of a list: searches, and the answers of the services that decide.
import { isAlike, nearMissOf, type PolicyNearMiss, type WorkloadInputs } from '@flotilla/assess';
import { actionOn } from '@flotilla/auth';
import { compareText } from '@flotilla/base/json';
import type { Binding, RejectionCode } from '@flotilla/kinds/binding';
import { policyKindOf } from '@flotilla/kinds/propagation-policy';
import type { Subject } from '@flotilla/kinds/template';
import { keyOf, type KubeObject, type ObjectName, type ObjectReference, referenceTo } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { Match, Schedule, type wire } from '@flotilla/rpc';
import type { QueryContext } from '../admin/context.ts';

const MAX_NEAR_MISSES = 5;
const MAX_NAMESAKES = 3;

export const matchOf = (template: KubeObject, { call }: QueryContext): Promise<wire.MatchResponse | undefined> =>
  call('detector', Match, { reference: referenceTo(template) });

export async function dryRunOf({ metadata, spec }: Binding, { call }: QueryContext): Promise<wire.ClusterVerdict[]> {
  const binding = { metadata: { namespace: metadata.namespace, name: metadata.name } };
  const decision = spec.placement && (await call('scheduler', Schedule, { binding, dryRun: true }));
  return [...(decision?.verdicts ?? [])];
}

/** Nothing if the scheduler is down, or is of version 0.1.0, which gave no codes. */
export function rejectionsIn(verdicts: readonly wire.ClusterVerdict[]): WorkloadInputs['rejections'] {
  const entries = verdicts.map(
    ({ name = '', rejections = [] }) => [name, rejections.map(({ code }) => code as RejectionCode)] as const,
  );
  return entries.some(([, codes]) => codes.length > 0) ? new Map(entries) : undefined;
}

/** The closest first. For a template that a policy selects, only what looks like a typo or holds nothing at all. */
export function nearMissesOf(subject: Subject, isSelected: boolean, context: QueryContext): PolicyNearMiss[] {
  const { policies, bindingsByPolicy, allows } = context;
  return policies
    .values()
    .flatMap((policy) => {
      const miss = nearMissOf(policy.spec.resourceSelectors, subject);
      return miss
        ? { ...miss, policy: referenceTo(policy), isIdle: !bindingsByPolicy.has(keyOf(policy.metadata)) }
        : [];
    })
    .filter(({ distance, isIdle }) => !isSelected || distance === 1 || isIdle)
    .filter(({ policy }) => allows(actionOn('get', policyKindOf(policy), policy)))
    .sort(
      (a, b) =>
        a.distance - b.distance || Number(b.isIdle) - Number(a.isIdle) || compareText(keyOf(a.policy), keyOf(b.policy)),
    )
    .slice(0, MAX_NEAR_MISSES);
}

export function namesakesOf(
  kind: Kind,
  { namespace, name }: ObjectName,
  { objectsOf, allows }: QueryContext,
): ObjectReference[] {
  return objectsOf(kind)
    .filter(({ metadata }) =>
      metadata.namespace === namespace ? isAlike(metadata.name, name) : metadata.name === name,
    )
    .filter(({ metadata }) => allows(actionOn('list', kind, { namespace: metadata.namespace })))
    .slice(0, MAX_NAMESAKES)
    .map(referenceTo);
}
