// What the autoscaler sees of a member: a pod for each replica that has started, and their share of the fleet's load.
import { FlotillaError, timestamp } from '@flotilla/base';

const TIMEOUT_MS = 30_000;
const WATCH_INTERVAL_MS = 1000;
const PATH = /\/namespaces\/([^/]+)\/(\w+)$/;

const countsOn = (member, namespace) =>
  Object.fromEntries(
    member
      .list('deployments')
      .filter(({ metadata }) => metadata.namespace === namespace)
      .map(({ metadata, status }) => [metadata.name, status?.readyReplicas ?? 0]),
  );

function podsOf(counts, namespace, { time }) {
  const startTime = timestamp(time.start - 3_600_000);
  const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: startTime }];
  // The counts stand in for a resourceVersion, since the pods follow from them.
  const resourceVersion = JSON.stringify(counts);
  return Object.entries(counts).flatMap(([app, length]) =>
    Array.from({ length }, (_, index) => ({
      metadata: { namespace, name: `${app}-${index}`, labels: { app }, resourceVersion },
      spec: { containers: [{ name: 'main', resources: { requests: { cpu: '1' } } }] },
      status: { phase: 'Running', startTime, conditions },
    })),
  );
}

function serve(world, member, url) {
  member.reads.push(url);
  if (member.isDown || member.hidesMetrics) throw new FlotillaError('ServiceUnavailable', `${member.name} is down`);
  const [, namespace, last] = PATH.exec(url.split('?')[0]);
  if (url.startsWith('/apis/external')) {
    if (world.load[last] === undefined) throw new FlotillaError('NotFound', 'no such metric');
    return { items: [{ metricName: last, value: world.load[last] }] };
  }
  const counts = countsOn(member, namespace);
  const pods = podsOf(counts, namespace, world);
  if (url.startsWith('/api/')) {
    return { kind: 'PodList', metadata: { resourceVersion: JSON.stringify(counts) }, items: pods };
  }
  const inFleet = (app) => world.members.reduce((sum, one) => sum + (countsOn(one, namespace)[app] ?? 0), 0);
  const usageOf = ({ labels: { app } }) => ({ cpu: `${Math.floor((1000 * (world.load[app] ?? 0)) / inFleet(app))}m` });
  return {
    items: pods.map(({ metadata }) => ({ metadata, containers: [{ name: 'main', usage: usageOf(metadata) }] })),
  };
}

async function* watch(world, member, url, signal) {
  const [path, query] = url.split('?');
  const [[, namespace], parameters] = [PATH.exec(path), new URLSearchParams(query)];
  const end = world.time.now() + Number(parameters.get('timeoutSeconds')) * 1000;
  let known = podsOf(JSON.parse(parameters.get('resourceVersion')), namespace, world);
  while (world.time.now() < end && !signal.aborted) {
    if (member.isDown) throw new FlotillaError('ServiceUnavailable', `${member.name} is down`);
    const counts = countsOn(member, namespace);
    const pods = podsOf(counts, namespace, world);
    const notIn = (others) => (pod) => !others.some(({ metadata }) => metadata.name === pod.metadata.name);
    const [added, deleted] = [pods.filter(notIn(known)), known.filter(notIn(pods))];
    for (const object of added) yield { type: 'ADDED', object };
    for (const { metadata } of deleted) {
      yield { type: 'DELETED', object: { metadata: { ...metadata, resourceVersion: JSON.stringify(counts) } } };
    }
    known = pods;
    await new Promise((resolve) => world.time.after(WATCH_INTERVAL_MS, resolve));
  }
}

/** `world.load` has the cpus that each Deployment's pods share, and the external metrics, by name. */
export const memberReaders = (world, clock) => (cluster) => {
  const member = world.members.find(({ name }) => name === cluster);
  return {
    request: (_method, url, { signal }) =>
      world.network.call(clock, () => serve(world, member, url), { to: cluster, timeout: TIMEOUT_MS, signal }),
    stream: (url, timeout, signal) =>
      world.network.stream(clock, watch(world, member, url, signal), { from: cluster, timeout }),
  };
};
