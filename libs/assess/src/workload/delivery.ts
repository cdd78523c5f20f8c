// From the clusters to what runs there.
import { groupBy } from '@flotilla/base';
import { stringifyJson } from '@flotilla/base/json';
import { startsPodsLater } from '@flotilla/rules/pods';
import { awaiting } from './awaiting.ts';
import type { Copy } from './copy.ts';
import { differenceReasons } from './differences.ts';
import type { WorkloadInputs } from './inputs.ts';
import type { Reason } from './reasons.ts';

/** What the pods use, is not sent to some of these clusters, and is not looked for there. */
const unsentDependencies = (names: readonly string[], { dependencies = [] }: WorkloadInputs) =>
  dependencies
    .filter(({ isChecked }) => !isChecked)
    .map((dependency) => ({ dependency, clusters: names.filter((name) => !dependency.sentTo.includes(name)) }))
    .filter(({ clusters }) => clusters.length > 0);

function sendingReasons(pending: readonly string[], { fleet }: WorkloadInputs): Reason[] {
  const senderTo = (name: string) =>
    fleet.servicesDown.includes('binding') ? 'binding' : fleet.clusters.get(name)?.isPull ? 'gateway' : 'executor';
  return [...new Set(pending.map(senderTo))].map((service) =>
    awaiting({ service, action: 'Send', clusters: pending.filter((name) => senderTo(name) === service) }, fleet),
  );
}

function reasonsFor({ state, problem }: Copy, clusters: readonly string[], inputs: WorkloadInputs): Reason[] {
  switch (state) {
    case 'Failed':
      return [{ state: 'Blocked', code: problem.code, clusters, problem }];
    case 'Suspended':
      return [{ state: 'Blocked', code: 'DispatchingSuspended', clusters }];
    case 'Unknown':
      if (problem?.code === 'StatusStale' || problem?.code === 'InterpreterUnavailable') {
        return [{ state: 'Blocked', code: problem.code, clusters, problem }];
      }
      if (problem?.code === 'AwaitingReadiness') return [{ state: 'Progressing', code: problem.code, clusters }];
      return problem?.code === 'ClusterNotReady'
        ? [{ state: 'Blocked', code: problem.code, clusters, problem }]
        : [{ state: 'Progressing', code: 'HealthUnknown', clusters }];
    case 'Unhealthy':
      if (problem?.code === 'CopyDeleted') return [{ state, code: problem.code, clusters }];
      if (problem?.code === 'MissingConfiguration') {
        return problem.objects.map(({ kind, namespace, name }) => ({
          state,
          code: 'MissingDependency',
          clusters,
          missing: { apiVersion: 'v1', kind, namespace, name },
          dependency: inputs.dependencies?.find(({ object }) => object.kind === kind && object.name === name),
        }));
      }
      return [
        ...unsentDependencies(clusters, inputs).map((one): Reason => ({ state, code: 'MissingDependency', ...one })),
        { state, code: 'NotHealthy', clusters, problem },
      ];
    case 'Pending':
      return sendingReasons(clusters, inputs);
    case 'Healthy':
      return startsPodsLater(inputs.workload)
        ? unsentDependencies(clusters, inputs).map((one) => ({ state, code: 'DependencyNotSent', ...one }))
        : [];
    case 'Leaving':
      return [];
  }
}

/** Copies in the same state, with the same problem, share their reasons. */
export function copyReasons(copies: readonly Copy[], inputs: WorkloadInputs): Reason[] {
  const groups = groupBy(copies, ({ state, problem }) => (problem ? state + stringifyJson(problem) : state));
  const reasons = [...groups.values()].flatMap((group) => {
    const clusters = group.map(({ cluster }) => cluster);
    return reasonsFor(group[0], clusters, inputs);
  });
  return [...reasons, ...differenceReasons(copies)];
}

/** For the destinations that have no Work yet. During an eviction, that has a reason of its own. */
export function unsentReasons(
  destinations: readonly string[],
  copies: readonly Copy[],
  { binding, fleet }: WorkloadInputs,
): Reason[] {
  const served = new Set(copies.filter(({ state }) => state !== 'Leaving').map(({ cluster }) => cluster));
  const clusters = destinations.filter((name) => !served.has(name));
  return clusters.length > 0 && !binding?.spec.gracefulEvictionTasks
    ? [awaiting({ service: 'binding', action: 'Render', clusters }, fleet)]
    : [];
}
