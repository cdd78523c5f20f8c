// Pods, their events and their logs. They are worked out from the workloads when someone asks, and so cost nothing until then.
import { Readable } from 'node:stream';
import { exactTimestamp, pause, Scope } from '@flotilla/base';
import { listAt, objectAt, stringAt } from '@flotilla/base/json';
import { keyOf, type KubeObject, matchesLabels, type ObjectName, type StringMap } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type Kind, notFound } from '@flotilla/kube/kind';
import {
  type ExtensionApi,
  isSet,
  type KubeServerOptions,
  parseRoute,
  present,
  type ResourceRequest,
  selectionOf,
  wholeNumber,
} from '@flotilla/kube-server';
import { DynamicView, type Ports } from '@flotilla/runtime';
import { isSimulated, isWorkload } from '../load/pods.ts';
import { eventsOfPod, eventsOfWorkload } from './events.ts';
import { LINE_INTERVAL_MS, logOf } from './log.ts';
import { podsOf } from './pods.ts';

const { Event, Node, Pod } = builtIn;

/** It keeps what it lists until a watch says otherwise, and no watch has these pods. */
const isFlotillaItself = ({ userAgent, caller }: ResourceRequest) => userAgent === 'flotilla' && !caller.impersonator;

export function runningWorkloads(ports: Ports<'cache' | 'clock' | 'tasks'>, kinds: readonly Kind[]) {
  const { cache, clock, tasks } = ports;
  const [stored, nodes] = [cache.view(Pod), cache.view(Node)];
  const objects = new DynamicView(cache, kinds, ({ hasStatus }) => hasStatus);

  const within = (namespace: string | undefined) => (one: KubeObject) =>
    !namespace || one.metadata.namespace === namespace;

  /** Those that have no stored pods, from a load or from a client. */
  function workloadsIn(namespace: string | undefined): KubeObject[] {
    const pods = stored.values().filter(within(namespace));
    const hasPods = (workload: KubeObject) => {
      const matchLabels = objectAt(workload, 'spec', 'template', 'metadata', 'labels') as StringMap | undefined;
      const isItsOwn = ({ metadata }: KubeObject) => matchesLabels({ matchLabels }, metadata.labels);
      return pods.filter(within(workload.metadata.namespace)).some(isItsOwn);
    };
    return objects.all.values().filter((one) => within(namespace)(one) && isWorkload(one) && !hasPods(one));
  }

  const podsIn = (namespace: string | undefined) =>
    workloadsIn(namespace).flatMap((one) => podsOf(one, nodes.keys(), clock.now()));
  const podNamed = ({ namespace, name }: ObjectName) =>
    namespace ? podsIn(namespace).find(({ metadata }) => metadata.name === name) : undefined;

  const eventsIn = (namespace: string | undefined) => [
    ...workloadsIn(namespace).flatMap(eventsOfWorkload),
    ...[...podsIn(namespace), ...stored.values().filter(within(namespace)).filter(isSimulated)].flatMap(eventsOfPod),
  ];

  async function alsoListed(request: ResourceRequest): Promise<KubeObject[]> {
    const { kind, namespace, query } = request;
    if ((kind !== Pod && kind !== Event) || isFlotillaItself(request)) return [];
    await cache.sync(tasks.signal);
    const selection = selectionOf(kind, namespace, '', query);
    return (kind === Pod ? podsIn : eventsIn)(namespace).filter((one) => selection.matches(one));
  }

  const onePod: ExtensionApi = {
    apiVersion: Pod.apiVersion,
    takes: (path) =>
      path.plural === Pod.plural &&
      path.name !== '' &&
      !path.subresource &&
      !stored.get(keyOf(path)) &&
      podNamed(path) !== undefined,
    resources: () => [],
    read(request) {
      const pod = podNamed(request);
      return pod && present({ ...request, ports, kind: Pod }, pod);
    },
  };

  const logs: NonNullable<KubeServerOptions['plugins']>[number] = (server) => {
    server.get('/api/v1/namespaces/:namespace/pods/:name/log', ({ url }, reply) => {
      const { query, resource = { name: '' } } = parseRoute(url);
      const current = () => stored.get(keyOf(resource)) ?? podNamed(resource);
      const pod = current();
      if (!pod) throw notFound(Pod, resource.name);
      const container = query.get('container') ?? stringAt(listAt(pod, 'spec', 'containers')[0], 'name') ?? '';
      const linesOf = (one: KubeObject) => logOf(one, container, isSet(query, 'previous'), clock.now());
      const since = query.has('sinceSeconds')
        ? clock.now() - 1000 * wholeNumber(query, 'sinceSeconds')
        : Date.parse(query.get('sinceTime') ?? '') || 0;
      const all = linesOf(pod);
      const tail = query.has('tailLines') ? all.slice(Math.max(all.length - wholeNumber(query, 'tailLines'), 0)) : all;
      const textOf = (lines: typeof all) =>
        lines.map(({ at, text }) => `${isSet(query, 'timestamps') ? `${exactTimestamp(at)} ` : ''}${text}\n`);

      const { signal, end } = new Scope(tasks.signal);
      reply.raw.once('close', end);
      async function* follow() {
        yield* textOf(tail.filter(({ at }) => at >= since));
        for (let last = all.at(-1)?.at ?? 0; isSet(query, 'follow') && !signal.aborted;) {
          await pause(clock, LINE_INTERVAL_MS, signal);
          const latest = current();
          if (!latest) return;
          const fresh = linesOf(latest).filter(({ at }) => at > last);
          last = fresh.at(-1)?.at ?? last;
          yield* textOf(fresh);
        }
      }
      return reply.type('text/plain').send(Readable.from(follow()));
    });
    return Promise.resolve();
  };

  return { alsoListed, onePod, logs };
}
