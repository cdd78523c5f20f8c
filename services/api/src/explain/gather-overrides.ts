// What the override policies do to one template, and whether its Works show that yet.
import { actionOn } from '@flotilla/auth';
import {
  appliedOverridesOf,
  type Binding,
  ClusterOverridePolicy,
  clusterOf,
  compareText,
  conditionOf,
  hasCode,
  ignoring,
  jsonEqual,
  keyOf,
  manifestsOf,
  nearMissOf,
  OverridePolicy,
  referenceTo,
  stringAt,
  type Subject,
  uidOf,
  type Work,
} from '@flotilla/model';
import { fromJsonBytes, RenderBinding } from '@flotilla/rpc';
import type { Sources } from '../admin/sources.ts';
import type { Facts } from './facts.ts';
import { isUpToDateWith, overrideSelects, targets, verdictOnOverride, wentInto } from './overrides.ts';
import { candidatesIn, missAsVerdict } from './templates.ts';
import { nameOf } from './words.ts';

const MOST_NEAR_MISSES = 5;

/** By cluster, the manifests as the binding service would now make them. */
type Rendering = ReadonlyMap<string, unknown> | 'fails' | undefined;

export async function renderingOf({ metadata: { namespace, name } }: Binding, { ask }: Sources): Promise<Rendering> {
  try {
    const reply = await ask('binding', RenderBinding, { namespace, name }).catch(ignoring('MethodNotAllowed'));
    return reply && new Map(reply.manifests?.map(({ cluster = '', manifest }) => [cluster, fromJsonBytes(manifest)]));
  } catch (error) {
    if (!hasCode(error, 'Invalid', 'BadRequest')) throw error;
    return 'fails';
  }
}

/** The clusters whose Works have yet to be made again. An override's edit moves no generation that would tell. */
export function outdatedBy(rendering: NonNullable<Rendering>, binding: Binding, works: readonly Work[]): string[] {
  if (rendering === 'fails') return conditionOf(binding, 'Rendered') ? [] : works.map(clusterOf);
  return works
    .filter(
      (work) => rendering.has(clusterOf(work)) && !jsonEqual(rendering.get(clusterOf(work)), manifestsOf(work)[0]),
    )
    .map(clusterOf);
}

/** The same from what the Works record, for when there is no rendering to go by. */
export function outdatedOnRecord(subject: Subject, works: readonly Work[], { overrides, clusters }: Sources): string[] {
  const selecting = overrides.values().filter((policy) => overrideSelects(policy, subject));
  const isCurrent = (work: Work) => {
    const cluster = clusters.get(clusterOf(work));
    return (
      (!cluster || selecting.every((policy) => isUpToDateWith(policy, work, cluster))) &&
      appliedOverridesOf(work).clusterWide.every(({ policyName }) =>
        selecting.some(({ metadata }) => keyOf(metadata) === policyName),
      )
    );
  };
  return works.filter((work) => !isCurrent(work)).map(clusterOf);
}

/** A Namespace has no binding to say so, only an event, which stands while the policy that it names is not applied. */
export function namespaceRenderFault(subject: Subject, works: readonly Work[], sources: Sources): string | undefined {
  const event = sources.eventsByUid
    .get(uidOf(subject.template))
    .find((one) => stringAt(one, 'reason') === 'ApplyOverridePolicyFailed');
  const message = stringAt(event, 'message');
  const isUnapplied = (policy: OverridePolicy) =>
    sources.clusters.values().some((cluster) => {
      const work = works.find((one) => clusterOf(one) === cluster.metadata.name);
      return work ? !isUpToDateWith(policy, work, cluster) : targets(policy, cluster);
    });
  const isToBlame = (policy: OverridePolicy) =>
    message?.includes(`${nameOf(referenceTo(policy))}:`) && overrideSelects(policy, subject) && isUnapplied(policy);
  return message && sources.overrides.values().some(isToBlame) ? `The manifest cannot be made ${message}` : undefined;
}

/** Those that select it, and then the near misses: what looks like a slip, or selects nothing at all. */
export function overridesFor(subject: Subject, works: readonly Work[], sources: Sources): Facts['overrides'] {
  const readable = sources.overrides
    .values()
    .filter(({ metadata }) =>
      sources.allows(actionOn('get', metadata.namespace ? OverridePolicy : ClusterOverridePolicy, metadata)),
    )
    .sort((a, b) => compareText(keyOf(a.metadata), keyOf(b.metadata)));
  const isInReach = ({ metadata: { namespace } }: OverridePolicy) =>
    !namespace || namespace === subject.template.metadata.namespace;
  const isInvolved = (policy: OverridePolicy) =>
    overrideSelects(policy, subject) || (isInReach(policy) && works.some((work) => wentInto(policy, work)));
  const close = readable.flatMap((policy) => {
    const miss = !isInvolved(policy) && nearMissOf(policy.spec.resourceSelectors ?? [], subject);
    return miss ? { policy, miss } : [];
  });
  const templates = close.some(({ miss }) => miss.remoteness > 1) ? candidatesIn(undefined, sources) : [];
  const clusters = sources.clusters.values();
  return [
    ...readable
      .filter(isInvolved)
      .map((policy) => ({ policy: referenceTo(policy), ...verdictOnOverride(policy, works, clusters) })),
    ...close
      .filter(({ policy, miss }) => miss.remoteness === 1 || !templates.some((one) => overrideSelects(policy, one)))
      .sort((a, b) => a.miss.remoteness - b.miss.remoteness)
      .slice(0, MOST_NEAR_MISSES)
      .map(({ policy, miss }) => ({ policy: referenceTo(policy), ...missAsVerdict(miss) })),
  ];
}
