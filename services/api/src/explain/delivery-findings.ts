// From the clusters to what runs there.
import type { Binding } from '@flotilla/kinds/binding';
import { conditionOf, keyOf } from '@flotilla/kube';
import { awaiting } from './claim-findings.ts';
import {
  blocked,
  type ClusterStory,
  code,
  type CopyStory,
  type Finding,
  healthy,
  progressing,
  unhealthy,
} from './explanation.ts';
import type { Facts } from './facts.ts';
import { listed, nameOf } from './words.ts';

/** The command that takes this workload, as the user would type it. */
const command = (verb: string, { workload: { kind, name, namespace } }: Facts) =>
  code(`flotilla ${verb} ${kind.toLowerCase()}/${name}${namespace ? ` -n ${namespace}` : ''}`);

function rolloutFindings({ status }: Binding, facts: Facts): Finding[] {
  const { phase = 'Complete', revision = 0, message = '', overridesUndone } = status?.rollout ?? {};
  const say = (find: typeof blocked, advice?: string) => [
    find(`Rollout${phase}`, `Revision ${revision} is held back. ${message}.`, advice),
  ];
  switch (phase) {
    case 'Complete':
      return overridesUndone
        ? [
            healthy(
              'OverridesUndone',
              'Since an undo, earlier overrides stand in for the present ones.',
              'Edit the override policy.',
            ),
          ]
        : [];
    case 'Halted':
      return say(blocked, `Apply a fix, or go back: ${command('rollout undo', facts)}.`);
    case 'AwaitingApproval':
      return say(blocked, `Approve it: ${command('rollout approve', facts)}.`);
    case 'Paused':
      return say(blocked, `Go on: ${command('rollout resume', facts)}.`);
    default:
      return say(progressing);
  }
}

function missingNeeds(clusters: readonly string[], { needs }: Facts): Finding[] {
  return needs.flatMap(({ object, exists, sentTo }) => {
    const lacking = clusters.filter((name) => !sentTo.includes(name));
    const advice = exists
      ? 'Set `propagateDeps: true` in the policy, unless the members have their own.'
      : 'Create it, and set `propagateDeps: true` in the policy.';
    const lack = exists ? `is not sent to ${listed(lacking)}` : 'is not on the control plane';
    return lacking.length > 0
      ? unhealthy('MissingDependency', `Its pods use ${nameOf(object)}, which ${lack}.`, advice)
      : [];
  });
}

function findingsOn(names: readonly string[], { state, message }: CopyStory, facts: Facts): Finding[] {
  const [where, why] = [listed(names), message ? `: ${message.replace(/\.$/, '')}.` : '.'];
  const isDown = !facts.clusters.some(
    ({ metadata, status }) => metadata.name === names[0] && conditionOf({ status }, 'Ready')?.status === 'True',
  );
  switch (state) {
    case 'Failed':
      return message?.includes('already exists in the cluster')
        ? [
            blocked(
              'AlreadyOnMember',
              `${where} already has an object of this name, which is not Flotilla's.`,
              'Delete it there, or take it over with `conflictResolution: Overwrite` in the policy.',
            ),
          ]
        : [
            blocked(
              'RefusedByMember',
              `It is refused by ${where}${why}`,
              'Mend the object or the member. It is tried again by itself.',
            ),
          ];
    case 'Suspended':
      return [
        blocked(
          'DispatchingSuspended',
          `Nothing is sent to ${where}, where dispatching is suspended.`,
          "Remove the policy's suspension.",
        ),
      ];
    case 'Unknown':
      return isDown
        ? [
            blocked(
              'ClusterNotReady',
              `Nothing reaches ${where}, which is not Ready${why}`,
              `Bring it back, or move off it: ${code(`flotilla drain ${names[0] ?? ''}`)}.`,
            ),
          ]
        : [
            progressing(
              'HealthUnknown',
              `Its health on ${where} is not known. Its events say so if the kind's rule fails.`,
            ),
          ];
    case 'Unhealthy':
      return [
        ...missingNeeds(names, facts),
        unhealthy(
          'NotHealthy',
          `It is on ${where}, but not healthy there${why}`,
          `Look at its pods: ${command('pods', facts)}.`,
        ),
      ];
    case 'Pending':
      return [awaiting(facts.servicesDown.includes('binding') ? 'binding' : 'executor', `send it to ${where}`, facts)];
    case 'Leaving':
    case 'Healthy':
      return [];
  }
}

export const renderFailed = (fault: string): Finding =>
  blocked('RenderFailed', `${fault}.`, 'Mend that override or script. The copies stay as they were.');

export function copyFindings(clusters: readonly ClusterStory[], facts: Facts): Finding[] {
  const alike = new Map<string, { copy: CopyStory; names: string[] }>();
  for (const { name, copy } of clusters) {
    const key = `${copy?.state ?? ''} ${copy?.message ?? ''}`;
    if (copy) alike.set(key, { copy, names: [...(alike.get(key)?.names ?? []), name] });
  }
  const unsent = clusters
    .filter(({ chosen, copy }) => chosen && (!copy || copy.state === 'Leaving'))
    .map(({ name }) => name);
  return [
    ...[...alike.values()].flatMap(({ names, copy }) => findingsOn(names, copy, facts)),
    ...(unsent.length > 0 && !facts.binding?.spec.gracefulEvictionTasks
      ? [awaiting('binding', `make its manifest for ${listed(unsent)}`, facts)]
      : []),
  ];
}

export function deliveryFindings(binding: Binding, clusters: readonly ClusterStory[], facts: Facts): Finding[] {
  const fault = conditionOf(binding, 'Rendered')?.message;
  const applied = conditionOf(binding, 'FullyApplied');
  if (fault) return [renderFailed(fault)];
  if (applied?.reason === 'DeliveredByAnother') {
    return [
      blocked(
        applied.reason,
        `${applied.message}.`,
        `Delete one of the two bindings. This one is ${keyOf(binding.metadata)}.`,
      ),
    ];
  }
  return [...rolloutFindings(binding, facts), ...copyFindings(clusters, facts)];
}
