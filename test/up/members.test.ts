// What the executor asks of a member, seen from in front of it.
import { createCredentials } from '@flotilla/auth';
import { expect, onTestFinished, test } from 'vitest';
import { intermediateAuthority } from '../support/authorities.ts';
import { useDemo } from '../support/demo-fixture.ts';
import { temporaryDirectory, up } from '../support/flotilla.ts';
import { simulatedMember } from '../support/members.ts';
import * as make from '../support/objects.ts';
import { catchUp, clockBehindBy } from '../support/preloads.ts';
import { frontOf, socksTo, tunnelTo } from '../support/proxies.ts';

const { conditionIn, configMap, deployment, on, policy } = make;
const demo = useDemo();
const responding = (name) => demo.read(make.cluster(name), (one) => conditionIn(one, 'Responding'));

async function newMember() {
  const member = await simulatedMember();
  onTestFinished(() => member.stop());
  return member;
}

async function joinThroughFront(control = demo.control) {
  const member = await newMember();
  const front = await frontOf(member);
  await control.create(...make.joining(demo.ns, front));
  await expect.poll(() => member.get(make.namespace(demo.ns))).toBeDefined();
  return { member, front };
}

test('only our objects of the kinds in use are watched', async () => {
  const directory = temporaryDirectory();
  onTestFinished(directory.remove);
  const flotilla = await up(directory.path, [], {}, clockBehindBy(60_000));
  onTestFinished(() => flotilla.stop());
  const { control } = flotilla;
  await control.create(make.namespace(demo.ns));
  const { front } = await joinThroughFront(control);
  const map = configMap(demo.ns, 'settings');
  const watched = () =>
    [...front.pending]
      .filter(({ url }) => url.includes('watch=true'))
      .map(({ url }) => /\/(\w+)\?(labelSelector=[^&]*)?/.exec(url).slice(1).join(' ').trim())
      .sort();
  const ours = 'labelSelector=karmada.io%2Fmanaged%3Dtrue';
  // The kind of a Work that may be older than the executor's lease stays watched, in case a create of it arrives late.
  // This makes the lease a minute old.
  await catchUp(flotilla);
  await control.create(map, policy('settings', map, on(demo.ns)));
  await expect.poll(watched).toEqual([`configmaps ${ours}`, `namespaces ${ours}`, 'nodes', 'pods', 'resourcequotas']);
  await control.remove(map);
  await expect.poll(watched).toEqual([`namespaces ${ours}`, 'nodes', 'pods', 'resourcequotas']);
});

test('a member that hangs delays no other', async () => {
  const { front } = await joinThroughFront();
  const stalled = () => front.requests.filter((line) => /^POST .*configmaps/.test(line)).length;
  front.stalls = (line) => line.startsWith('POST');
  const maps = Array.from({ length: 40 }, (_, index) => configMap(demo.ns, `map-${index}`));
  await demo.control.create(policy('all', configMap(demo.ns), on(demo.ns, 'member1')), ...maps);
  await expect.poll(() => demo.members.member1.list(maps[0])).toHaveLength(40);
  // Its first requests are all still waiting: none has timed out and made room for another.
  await expect.poll(stalled).toBe(16);
});

test('what was asked of a hanging member is called off as soon as its Cluster is gone', async () => {
  const { front } = await joinThroughFront();
  const [map, cluster] = [configMap(demo.ns, 'settings'), make.cluster(demo.ns)];
  await demo.control.create(map, policy('settings', map, on(demo.ns)));
  await demo.binding(map, (one) => conditionIn(one, 'FullyApplied')?.status).toBe('True');
  front.stalls = () => true;
  await demo.control.remove(cluster);
  await expect.poll(() => [...front.pending].some(({ url }) => url.endsWith('/settings'))).toBe(true);
  await demo.control.patch(cluster, { metadata: { finalizers: null } });
  // Well before the 30 s after which they would time out.
  await expect.poll(() => front.pending.size, { timeout: 15_000 }).toBe(0);
});

test("a field that is the member's to change causes no write", async () => {
  const { member, front } = await joinThroughFront();
  const labels = { 'resourcetemplate.karmada.io/retain-replicas': 'true' };
  const web = make.withMetadata(deployment(demo.ns, 'web', 1), { labels });
  const writes = () => front.requests.filter((line) => /^(POST|PUT).*deployments/.test(line)).length;
  const scaleOnMember = async (replicas) => {
    await member.patch(web, { spec: { replicas } });
    await demo.read(web, ({ status }) => status.replicas).toBe(replicas);
  };
  await demo.control.create(web, policy('web', web, on(demo.ns)));
  await demo.read(web, ({ status }) => status?.replicas).toBe(1);
  await scaleOnMember(4);
  expect(writes()).toBe(1);

  await demo.control.patch(web, { spec: { paused: true } });
  await demo.read(web, ({ status }) => status.observedGeneration).toBe(2);
  await scaleOnMember(7);
  expect([writes(), (await member.get(web)).spec.paused]).toEqual([2, true]);
});

test('a member under an intermediate authority is trusted by that alone', async () => {
  const credentials = { ...(await createCredentials()), authority: await intermediateAuthority() };
  const member = await simulatedMember(1, { credentials });
  onTestFinished(() => member.stop());
  await demo.control.create(...make.joining(demo.ns, member));
  await responding(demo.ns).toMatchObject({ status: 'True' });
});

test('a changed Secret takes effect at once', async () => {
  const member = await newMember();
  const [secret, cluster] = make.joining(demo.ns, { ...member, token: 'expired' });
  await demo.control.create(secret, cluster);
  await responding(demo.ns).toMatchObject({ status: 'False' });
  await demo.control.patch(secret, { stringData: { token: member.token } });
  await expect.poll(() => member.get(make.namespace(demo.ns))).toBeDefined();
});

test.each([
  [
    'an HTTP',
    tunnelTo,
    expect.objectContaining({ url: 'member.invalid:6443', headers: expect.objectContaining({ 'x-team': 'a' }) }),
  ],
  ['a SOCKS5', socksTo, undefined],
])('a member is reached through %s proxy, under another name', async (_, start, firstRequest) => {
  const member = await newMember();
  const proxy = await start(new URL(member.server).port);
  const [secret, cluster] = make.joining(demo.ns, { ...member, server: 'https://member.invalid:6443' });
  await demo.control.create(
    { ...secret, stringData: { ...secret.stringData, serverName: 'localhost' } },
    { ...cluster, spec: { ...cluster.spec, proxyURL: proxy.url, proxyHeader: { 'x-team': 'a' } } },
  );
  await expect.poll(() => member.get(make.namespace(demo.ns))).toBeDefined();
  expect(proxy.requests?.[0]).toEqual(firstRequest);
});
