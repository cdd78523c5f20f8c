// The replicas that a metric of each pod asks for: Resource, ContainerResource and Pods.
import { own } from '@flotilla/base/json';
import type { MetricSource } from '@flotilla/kinds/federated-hpa';
import { type Observation, type Pod, type Reading, type Sample, sumOf, thousandthsOf } from './observation.ts';
import { type Proposal, type ProposalContext, quantityOf } from './proposal.ts';

/** A metric with an average value is treated as if every pod requested the same. */
interface Load {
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
  for (const pod of pods.filter(({ isTerminating, phase }) => !isTerminating && phase !== 'Failed')) {
    const sample = samples.get(pod);
    if (pod.phase === 'Pending' || (sample && isCpu && isStarting(pod, sample, context))) groups.unready.push(pod);
    else groups[sample ? 'counted' : 'missing'].push(pod);
  }
  return groups;
}

const totalUsage = (loads: readonly Load[]) => sumOf(loads.map(({ usage }) => usage));
const totalRequest = (loads: readonly Load[]) => sumOf(loads.map(({ request }) => request));
const average = (loads: readonly Load[]) => Math.floor(totalUsage(loads) / loads.length);
const utilization = (loads: readonly Load[]) => Math.floor((100 * totalUsage(loads)) / totalRequest(loads));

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

  const loadOf = (pod: Pod): Load => ({ usage: samples.get(pod)?.value ?? 0, request: requests.get(pod) ?? 0 });
  const counted = groups.counted.map(loadOf);
  const level = levelOf(counted);
  const current = { averageValue: quantityOf(average(counted)), ...(isUtilization && { averageUtilization: level }) };
  const replicasFor = (loads: readonly Load[]) =>
    Math.ceil((levelOf(loads) * loads.length) / (target * observation.podsPerReplica));

  // A pod of which nothing is known is assumed to argue against the change: idle on the way up, and busy on the way down.
  const unseen = Array<Load>(observation.unseenPods).fill({
    usage: 0,
    request: totalRequest(counted) / counted.length,
  });
  const missing = [...groups.missing.map(loadOf), ...unseen];
  const idle = (load: Load) => ({ ...load, usage: 0 });
  const busy = ({ request }: Load) => ({
    request,
    usage: isUtilization ? (request * Math.max(100, target)) / 100 : target,
  });
  const direction = Math.sign(level - target);
  const assumed = direction > 0 ? [...missing, ...groups.unready.map(loadOf)].map(idle) : missing.map(busy);

  const all = [...counted, ...assumed];
  const [ratio, replicas] = [levelOf(all) / target, replicasFor(all)];
  const isDoubtful =
    assumed.length > 0 && (Math.sign(ratio - 1) !== direction || Math.sign(replicas - context.replicas) === -direction);
  return { replicas: context.isTolerated(ratio) || isDoubtful ? context.replicas : replicas, current };
}
