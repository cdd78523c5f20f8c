// Collects what is known of a workload, from the cache and from the services that decide.
import { actionOn } from '@flotilla/auth';
import { compareText, numberAt, objectAt, stringAt } from '@flotilla/base/json';
import { type Binding, bindingKindOf, destinationsOf, originOf } from '@flotilla/kinds/binding';
import { claimantKeyOf, type Policy, policyKindOf } from '@flotilla/kinds/propagation-policy';
import { templateIn } from '@flotilla/kinds/snapshot';
import { isAlike, nearMissOf, whyNotEverywhere } from '@flotilla/kinds/template';
import { identityOf, keyOf, type KubeObject, type ObjectName, type ObjectReference, referenceTo } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Kind, typeOf } from '@flotilla/kube/kind';
import { Match, Schedule, type wire } from '@flotilla/rpc';
import { podDependencies } from '@flotilla/rules/pods';
import { describeServices } from '../admin/services.ts';
import type { Sources } from '../admin/sources.ts';
import type { Explanation } from './explanation.ts';
import type { Facts } from './facts.ts';
import { namespaceRenderFault, outdatedAmong, overridesFor } from './gather-overrides.ts';
import { isNamespace, missAsVerdict } from './templates.ts';

/** For a template that no policy holds. One that is held shows only what looks like a slip, or holds nothing at all. */
const MOST_NEAR_MISSES = 5;
const MOST_NAMESAKES = 3;
const MOST_EVENTS = 20;

export const matchOf = (template: KubeObject, { ask }: Sources): Promise<wire.MatchResponse | undefined> =>
  ask('detector', Match, { reference: referenceTo(template) });

function policiesFor(template: KubeObject, match: wire.MatchResponse | undefined, sources: Sources): Facts['policies'] {
  const { policies, inventory, bindingsByPolicy, allows } = sources;
  const subject = { template, apiVersions: inventory.catalog().apiVersionsOf(template) };
  const isIdle = ({ metadata }: Policy) => !bindingsByPolicy.has(keyOf(metadata));
  const nearMisses = policies
    .values()
    .flatMap((policy) => {
      const miss = nearMissOf(policy.spec.resourceSelectors, subject);
      return miss && (!match?.policy || miss.remoteness === 1 || isIdle(policy)) ? { policy, miss } : [];
    })
    .filter(({ policy: { metadata } }) => allows(actionOn('get', policyKindOf(metadata), metadata)))
    .sort(
      (a, b) =>
        a.miss.remoteness - b.miss.remoteness ||
        Number(isIdle(b.policy)) - Number(isIdle(a.policy)) ||
        compareText(keyOf(a.policy.metadata), keyOf(b.policy.metadata)),
    );
  return [
    ...(match?.verdicts ?? []).map(({ policy, chosen = false, code = '', reason = '' }) => ({
      policy: policy as ObjectReference,
      holds: chosen,
      reason: code,
      message: reason,
    })),
    ...nearMisses
      .slice(0, MOST_NEAR_MISSES)
      .map(({ policy, miss }) => ({ policy: referenceTo(policy), ...missAsVerdict(miss) })),
  ];
}

function namesakesOf(kind: Kind, { namespace, name }: ObjectName, { objectsOf, allows }: Sources): ObjectReference[] {
  return objectsOf(kind)
    .filter(({ metadata }) =>
      metadata.namespace === namespace ? isAlike(metadata.name, name) : metadata.name === name,
    )
    .filter(({ metadata }) => allows(actionOn('list', kind, { namespace: metadata.namespace })))
    .slice(0, MOST_NAMESAKES)
    .map(referenceTo);
}

const bindingOf = (identity: string, { bindingsByTemplate }: Sources): Binding | undefined =>
  bindingsByTemplate
    .get(identity)
    .sort((a, b) => Number(originOf(a) === 'submitted') - Number(originOf(b) === 'submitted'))[0];

function needsOf(template: KubeObject | undefined, sources: Sources): Facts['needs'] {
  return podDependencies(objectAt(template, 'spec', 'template', 'spec'), template?.metadata.namespace).map((need) => {
    const object = { ...need, name: need.name ?? '' };
    const binding = bindingOf(identityOf(object), sources);
    return {
      object,
      exists: sources.inventory.has(identityOf(object)),
      sentTo: binding ? destinationsOf(binding) : [],
    };
  });
}

export async function gather(kind: Kind, name: ObjectName, sources: Sources): Promise<Facts> {
  const { inventory, require, ask } = sources;
  const workload = { ...typeOf(kind), ...name };
  const identity = identityOf(workload);
  // A binding tells as much of its template as an explanation does.
  require(actionOn('list', bindingKindOf(name), { namespace: name.namespace }));
  require(actionOn('list', policyKindOf(name), { namespace: name.namespace }));
  if (!bindingOf(identity, sources)) require(actionOn('get', kind, name));

  const [known, bound] = [inventory.find(identity)?.object, bindingOf(identity, sources)];
  const [match, decision, services] = await Promise.all([
    known && matchOf(known, sources),
    bound?.spec.placement &&
      ask('scheduler', Schedule, {
        binding: { metadata: { namespace: bound.metadata.namespace, name: bound.metadata.name } },
        dryRun: true,
      }),
    describeServices(sources),
  ]);

  // Read again, and all in one turn, so that the parts of the story agree.
  const [template, binding] = [inventory.find(identity)?.object, bindingOf(identity, sources)];
  const key = binding ? keyOf(binding.metadata) : '';
  const unanswered = known && !match ? ['detector'] : [];
  const subject = template && { template, apiVersions: inventory.catalog().apiVersionsOf(template) };
  const whyNot = template && isNamespace(template) ? whyNotEverywhere(template, sources.exclusions) : undefined;
  const goesEverywhere = subject !== undefined && isNamespace(subject.template) && !whyNot;
  const works = goesEverywhere ? sources.worksByNamespace.get(name.name) : sources.worksByBinding.get(key);
  const policies = template && !match?.obstacle ? policiesFor(template, match, sources) : [];
  const delivered = binding && templateIn(sources.snapshots.get(key), binding);
  const rendered = goesEverywhere ? subject : subject && delivered && { ...subject, template: delivered };
  return {
    workload,
    kind,
    template,
    namesakes: template ? [] : namesakesOf(kind, name, sources),
    match,
    // No policy was meant for what needs none.
    policies: goesEverywhere && !match?.policy ? [] : policies,
    overrides: subject && !match?.obstacle ? overridesFor(subject, works, sources) : [],
    asNamespace: goesEverywhere
      ? { renderFault: namespaceRenderFault(subject, works, sources) }
      : whyNot
        ? { whyNotEverywhere: whyNot }
        : undefined,
    holder: sources.policies.get(
      (match?.policy ? keyOf(match.policy as ObjectReference) : binding && claimantKeyOf(binding)) ?? '',
    ),
    binding,
    delivered,
    verdicts: decision?.verdicts ?? [],
    clusters: sources.clusters.values(),
    works,
    outdated: rendered ? outdatedAmong(works, rendered, binding, sources) : [],
    needs: needsOf(template, sources),
    servicesDown: [...unanswered, ...services.filter(({ replicas }) => replicas.length === 0).map((one) => one.name)],
  };
}

/** The latest first. The same thing is often told of both the template and its binding. */
export function eventsOf(
  { template, binding, workload }: Facts,
  { eventsByUid, allows }: Sources,
): Explanation['events'] {
  if (!allows(actionOn('list', builtIn.Event, { namespace: workload.namespace ?? 'default' }))) return [];
  const events = [binding, template]
    .flatMap((one) => eventsByUid.get(one?.metadata.uid ?? ''))
    .map((event) => {
      const [type = '', reason = '', message = '', lastTimestamp = ''] = [
        'type',
        'reason',
        'message',
        'lastTimestamp',
      ].map((field) => stringAt(event, field));
      return { type, reason, message, lastTimestamp, count: numberAt(event, 'count') ?? 1 };
    });
  return [...new Map(events.map((event) => [event.reason, event])).values()]
    .sort((a, b) => compareText(b.lastTimestamp, a.lastTimestamp) || compareText(a.reason, b.reason))
    .slice(0, MOST_EVENTS);
}
