// The pods of the workloads that have a load.
import { digestOf, fnv1a, timestamp } from '@flotilla/base';
import { listAt, numberAt, objectAt, own, stringAt } from '@flotilla/base/json';
import { controllerReference, isTerminating, type KubeObject, type StringMap, uidOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { type Cache, oncePerCache } from '@flotilla/runtime';
import { type Operation, put, remove } from '@flotilla/store';

/** Tells these pods from those that a client made, and has a digest of what each was made from. */
const MADE_FROM = 'flotilla.dev/simulated-from';
/** An autoscaler distrusts the samples of a pod that has just started. */
const AGE_MS = 3_600_000;
/** They are held in memory. */
const MAX_PODS_PER_WORKLOAD = 10_000;

const madeFrom = (pod: KubeObject) => own(pod.metadata.annotations, MADE_FROM);

export const isSimulated = (pod: KubeObject): boolean => madeFrom(pod) !== undefined;

export const simulatedPodsIn = oncePerCache((cache: Cache) =>
  cache.view(builtIn.Pod).indexBySpec((pod) => (isSimulated(pod) ? [pod.metadata.namespace] : [])),
);

export const isWorkload = (object: KubeObject): boolean =>
  numberAt(object, 'spec', 'replicas') !== undefined && objectAt(object, 'spec', 'template', 'spec') !== undefined;

function podsOf(workload: KubeObject, nodes: readonly string[], now: number): KubeObject[] {
  const { namespace, name } = workload.metadata;
  const template = objectAt(workload, 'spec', 'template');
  const replicas = isTerminating(workload) ? 0 : (numberAt(workload, 'spec', 'replicas') ?? 0);
  const since = timestamp(now - AGE_MS);
  const metadata = {
    namespace,
    labels: objectAt(template, 'metadata', 'labels') as StringMap | undefined,
    annotations: { [MADE_FROM]: digestOf([uidOf(workload), template]) },
    ownerReferences: [controllerReference(workload)],
  };
  const containerStatuses = listAt(template, 'spec', 'containers').map((container) => ({
    name: stringAt(container, 'name') ?? '',
    image: stringAt(container, 'image') ?? '',
    imageID: '',
    ready: true,
    restartCount: 0,
    state: { running: { startedAt: since } },
  }));
  return Array.from({ length: Math.min(replicas, MAX_PODS_PER_WORKLOAD) }, (_, index) => ({
    ...typeOf(builtIn.Pod),
    metadata: { ...metadata, name: `${name}-${index}` },
    spec: { ...objectAt(template, 'spec'), nodeName: nodes[(fnv1a(name) + index) % nodes.length] },
    status: {
      phase: 'Running',
      startTime: since,
      conditions: [{ type: 'Ready', status: 'True', lastTransitionTime: since }],
      containerStatuses,
    },
  }));
}

interface Namespace {
  readonly workloads: readonly KubeObject[];
  readonly simulated: readonly KubeObject[];
  readonly podNamed: (name: string) => KubeObject | undefined;
}

export function planPods({ workloads, simulated, podNamed }: Namespace, nodes: readonly string[], now: number) {
  const wanted = new Map(workloads.flatMap((one) => podsOf(one, nodes, now)).map((pod) => [pod.metadata.name, pod]));
  const writes = [...wanted].flatMap(([name, pod]): Operation[] => {
    const stored = podNamed(name);
    const isDue = !stored || (isSimulated(stored) && madeFrom(stored) !== madeFrom(pod));
    return isDue ? [put(builtIn.Pod, stored, pod)] : [];
  });
  const surplus = simulated.filter(({ metadata }) => !wanted.has(metadata.name));
  return [...writes, ...surplus.map((pod) => remove(builtIn.Pod, pod))];
}

export const workloadOf = (pod: KubeObject): string => pod.metadata.ownerReferences?.[0]?.name ?? '';
