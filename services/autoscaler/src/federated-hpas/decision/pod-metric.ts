// The replicas that a metric of each pod asks for: Resource, ContainerResource and Pods.
import { own } from '@flotilla/base/json';
import type { MetricSource } from '@flotilla/kinds/federated-hpa';
import { isLive, type Observation, type Pod, type Reading, type Sample, sumOf, thousandthsOf } from './observation.ts';
import { type Proposal, type ProposalContext, quantityOf, replicasFor } from './proposal.ts';

/** Of some pods together. */
interface Load {
  readonly pods: number;
  readonly usage: number;
  readonly request: number;
}

/** A starting pod burns cpu that says nothing of its load. */
function isStarting({ startedAt, readiness }: Pod, { since = Infinity }: Sample, { settings, now }: ProposalContext) {
  if (startedAt === undefined || !readiness) return true;
  if (now < startedAt + settings.horizontalPodAutoscalerCpuInitializationPeriod) {
    return !readiness.isReady || since < readiness.since;
  }
  return !readiness.isReady && readiness.since < startedAt + settings.horizontalPodAutoscalerInitialReadinessDelay;
}

/** Nothing if a container that counts has none. */
function requestOf(pod: Pod, source: MetricSource): number | undefined {
  if (!('name' in source)) return undefined;
  const whole = source.type === 'Resource' ? own(pod.requests, source.name) : undefined;
  if (whole !== undefined) return thousandthsOf(whole);
  const requests = pod.containers
    .filter(({ name }) => source.type === 'Resource' || name === source.container)
    .map(({ requests }) => own(requests, source.name));
  return requests.length > 0 && requests.every((one) => one !== undefined)
    ? sumOf(requests.map(thousandthsOf))
    : undefined;
}

function grouped({ source, samples }: Reading, pods: readonly Pod[], context: ProposalContext) {
  const isCpu = 'name' in source && source.name === 'cpu';
  const groups: Record<'counted' | 'unready' | 'missing', Pod[]> = { counted: [], unready: [], missing: [] };
  for (const pod of pods.filter(isLive)) {
    const sample = samples.get(pod);
    if (pod.phase === 'Pending' || (sample && isCpu && isStarting(pod, sample, context))) groups.unready.push(pod);
    else groups[sample ? 'counted' : 'missing'].push(pod);
  }
  return groups;
}

const together = (loads: readonly Load[]): Load => ({
  pods: sumOf(loads.map(({ pods }) => pods)),
  usage: sumOf(loads.map(({ usage }) => usage)),
  request: sumOf(loads.map(({ request }) => request)),
});
const average = ({ usage, pods }: Load) => Math.floor(usage / pods);
const utilization = ({ usage, request }: Load) => Math.floor((100 * usage) / request);

export function proposeByPods(reading: Reading, observation: Observation, context: ProposalContext): Proposal {
  const { source, samples } = reading;
  const { averageUtilization, averageValue = 0 } = source.target;
  const isUtilization = source.type !== 'Pods' && averageUtilization !== undefined;
  const [levelOf, target] = isUtilization ? [utilization, averageUtilization] : [average, thousandthsOf(averageValue)];

  const groups = grouped(reading, observation.pods, context);
  if (groups.counted.length === 0) {
    return { fault: observation.pods.length === 0 ? 'no pod was found' : 'no pod is ready and has a sample yet' };
  }
  const requests = new Map(
    Object.values(groups)
      .flat()
      .map((pod) => [pod, isUtilization ? requestOf(pod, source) : 1]),
  );
  const [unmeasured] = [...requests].find(([, request]) => !request) ?? [];
  if (unmeasured) return { fault: `pod ${unmeasured.name} has a container with no request for it` };

  const loadOf = (pods: readonly Pod[]) =>
    together(pods.map((pod) => ({ pods: 1, usage: samples.get(pod)?.value ?? 0, request: requests.get(pod) ?? 0 })));
  const counted = loadOf(groups.counted);
  const measured = levelOf(counted);
  const current = {
    averageValue: quantityOf(average(counted)),
    ...(isUtilization && { averageUtilization: measured }),
  };

  // A pod of which nothing is known is assumed to argue against the change: idle on the way up, and busy on the way down.
  const { unseenPods } = observation;
  const unseen = { pods: unseenPods, usage: 0, request: (unseenPods * counted.request) / counted.pods };
  const missing = together([loadOf(groups.missing), unseen]);
  const direction = Math.sign(measured - target);
  const busyUsage = isUtilization ? (missing.request * Math.max(100, target)) / 100 : missing.pods * target;
  const assumed =
    direction > 0 ? { ...together([missing, loadOf(groups.unready)]), usage: 0 } : { ...missing, usage: busyUsage };

  const all = together([counted, assumed]);
  const level = levelOf(all);
  const replicas = replicasFor({ level, target, pods: all.pods }, observation, context);
  const isDoubtful =
    assumed.pods > 0 &&
    (Math.sign(level - target) !== direction || Math.sign(replicas - context.replicas) === -direction);
  return { replicas: context.isTolerated(level / target) || isDoubtful ? context.replicas : replicas, current };
}
