// 200,000 pods on 100 simulated members, read from the cache through the api. `--workloads` scales it: 4 pods for each.
import { Member } from '../simulation/member.ts';
import { boundTo, proxyRole } from '../support/identity.ts';
import { conditionIn } from '../support/objects.ts';
import { cached, registry, SEARCH, searchRole, selecting } from '../support/search.ts';
import { until } from '../support/until.ts';
import { controlPlane } from './control-plane.ts';
import { podOf } from './pods.ts';
import { median } from './report.ts';
import { simulatedFleet } from './simulated-fleet.ts';

const [CLUSTERS, PAGE, LONG_ANSWER, SAMPLES] = [100, 500, 5000, 31];
const TABLE = { accept: 'application/json;as=Table;v=v1;g=meta.k8s.io' };

const memberWith = (pods) =>
  class extends Member {
    serve(method, url, body) {
      const [path, query] = url.split('?');
      if (path.endsWith('/selfsubjectaccessreviews')) return { status: { allowed: true } };
      if (path !== '/api/v1/pods') return super.serve(method, url, body);
      const parameters = new URLSearchParams(query);
      const from = Number(parameters.get('continue'));
      const to = Math.min(from + Number(parameters.get('limit')), pods);
      const items = Array.from({ length: to - from }, (_, index) => podOf(this.name, from + index));
      const metadata = { resourceVersion: String(this.log.length), continue: to < pods ? String(to) : undefined };
      return { apiVersion: 'v1', kind: 'PodList', metadata, items };
    }
  };

/**
 * The longest that the process could do nothing else, by its own measure, which each scrape starts anew. Timing a
 * request from here would count the time that this process spends on making the members' pods.
 */
async function longestStallDuring(plane, action) {
  const scrape = () => plane.sumOfMetrics(/^nodejs_eventloop_lag_max_seconds ([\d.]+)$/gm);
  await scrape();
  await action();
  const seconds = await scrape();
  if (seconds === 0) throw new Error('the lag of the event loop is not measured');
  return seconds * 1000;
}

export async function search(bench) {
  const { record, progress, workloads } = bench;
  const each = (4 * workloads) / CLUSTERS;
  const total = each * CLUSTERS;
  const [members, plane] = [
    await simulatedFleet(bench, CLUSTERS, undefined, memberWith(each)),
    await controlPlane(bench),
  ];
  const { api } = plane;
  const waiting = { intervalMs: 500, timeoutMs: 300_000 };

  progress('joining');
  const [cluster] = await plane.join(members);
  const isSurveyed = (one) => conditionIn(one, 'CapacityKnown')?.status === 'True';
  await until('the executor has listed the pods too', async () => (await api.list(cluster)).every(isSurveyed), waiting);
  const user = { kind: 'User', name: 'ann' };
  await api.create(searchRole('search'), boundTo('search', user), proxyRole('proxy'), boundTo('proxy', user));
  const before = plane.memory().flotilla;

  progress('caching');
  const [pods, startedAt] = [await api.create(registry('pods', [selecting('v1', 'Pod')])), performance.now()];
  const isCached = async () => conditionIn(await api.get(pods), 'Ready')?.status === 'True';
  const stall = await longestStallDuring(plane, () => until('the pods are cached', isCached, waiting));
  const syncSeconds = (performance.now() - startedAt) / 1000;
  const [{ objects, bytes }] = (await api.call('GET', '/admin/v1/registries')).items;
  if (objects !== total) throw new Error(`${objects} of ${total} pods are cached`);

  async function timeOf(query, count, headersFor = () => ({})) {
    const [path, times] = [`/api/v1/pods?limit=${PAGE}&${query}`, []];
    const { body, warnings } = await cached(api, path, headersFor(SAMPLES));
    const found = (body.items ?? body.rows).length;
    if (found !== count || warnings.length > 0) throw new Error(`${query} found ${found}, not ${count}: ${warnings}`);
    for (let sample = 0; sample < SAMPLES; sample++) {
      const sentAt = performance.now();
      const reply = await api.raw('GET', `${SEARCH}/search/cache${path}`, undefined, headersFor(sample));
      times.push(performance.now() - sentAt);
      if (reply.code !== 200 || reply.headers.warning) {
        throw new Error(`${query}: ${reply.code} ${reply.headers.warning}`);
      }
    }
    return median(times);
  }

  progress('reading');
  const asUser = { 'impersonate-user': user.name };
  const web = 'labelSelector=tier=web';
  // Only three clusters come after it.
  const { body } = await cached(api, '/api/v1/pods?limit=1&clusters=member97');
  const pages = {
    'A page of 500 by label': await timeOf(web, PAGE),
    'One from the last clusters': await timeOf(
      `${web}&continue=${body.metadata.continue}`,
      Math.min(PAGE, (3 * each) / 4 - 1),
    ),
    'By a label that 5 pods on each cluster have': await timeOf('labelSelector=app=app-0003', PAGE),
    'By a label that 1 pod on each cluster has': await timeOf('labelSelector=canary', CLUSTERS),
    'By a field that no pod has': await timeOf('fieldSelector=status.phase=Failed', 0),
    'As a table': await timeOf(web, PAGE, () => TABLE),
    'As a user whose access reviews are remembered': await timeOf(web, PAGE, () => asUser),
  };
  // No review is remembered for a user in another group.
  const reviewed = await timeOf(web, PAGE, (sample) => ({ ...asUser, 'impersonate-group': `group-${sample}` }));
  const [long, askedAt] = [Math.min(total, LONG_ANSWER), performance.now()];
  const { places } = await cached(api, `/api/v1/pods?limit=${long}`, asUser);
  const longTime = performance.now() - askedAt;
  if (new Set(places).size !== long) throw new Error(`a long answer had ${new Set(places).size} pods, not ${long}`);

  const about = `${total.toLocaleString('en')} pods`;
  const { metadata, ...rest } = podOf(1, 1);
  record(
    "A pod's JSON, without managedFields",
    JSON.stringify({ ...rest, metadata: { ...metadata, managedFields: undefined } }).length,
    'bytes',
  );
  record(`Caching ${about}`, syncSeconds, 's');
  record('The longest stall of the event loop meanwhile', stall, 'ms', { most: 2000 });
  record('`flotilla up` before there is a registry', before, 'MiB');
  record(`With ${about} cached, after the reads`, plane.memory().flotilla, 'MiB', { most: 1024 });
  record('At its peak, with Redis', plane.peakMemory(), 'MiB', { most: 1024 });
  record("What counts against the registry's limit", bytes / 2 ** 20, 'MiB');
  for (const [name, time] of Object.entries(pages)) record(`${name}, median`, time, 'ms', { most: 100 });
  record(`As a user whom all ${CLUSTERS} members must first review, median`, reviewed, 'ms');
  record(`${long.toLocaleString('en')} pods in one answer, as that user`, longTime, 'ms');
}
