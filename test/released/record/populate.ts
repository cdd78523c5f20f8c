// Brings a new control plane to the state that workloads.ts describes.
import { isDeepStrictEqual } from 'node:util';
import { collectionPath, copiesOn } from '../../support/api.ts';
import * as make from '../../support/objects.ts';
import { until } from '../../support/until.ts';
import { hostOf, MEMBER_NAMES, reportReady } from '../members.ts';
import { BIG_INTEGER, cart, cartSettings, idlePool, imageOf, PASSWORD, pool, secret, SHOP, web } from '../workloads.ts';

const A_CENTURY = '876000h';
/** The drain is for `cart` alone. */
const staying = { clusterTolerations: [{ operator: 'Exists' }] };

async function succeed({ run }, ...args) {
  const [code, output] = await run(...args);
  if (code !== 0) throw new Error(`flotilla ${args.join(' ')} failed: ${output}`);
  return output;
}

const placed = (members, object, expected, read) =>
  until(`${object.metadata.name} is placed`, async () =>
    isDeepStrictEqual(await copiesOn(members, object, read), expected),
  );

const bindingOf = (control, object, isAsWanted) =>
  until(`the binding of ${object.metadata.name} is as wanted`, async () =>
    isAsWanted(await control.get(make.bindingOf(object))),
  );

async function addCustomKind({ control }, members) {
  const definition = make.definition('example.com', 'v1', 'Pool');
  const scripts = {
    replicaResource: 'function GetReplicas(pool) return pool.spec.size, {} end',
    replicaRevision: 'function ReviseReplica(pool, share) pool.spec.size = share return pool end',
  };
  await control.create(definition, make.clusterPolicy('pools', definition, staying));
  await control.create(make.customization('pool', pool, scripts));
  await until('the members serve Pools', async () =>
    (await control.list(make.cluster())).every(({ status }) =>
      status.apiEnablements.some(({ groupVersion }) => groupVersion === pool.apiVersion),
    ),
  );
  await control.create(make.policy('workers', pool, { ...make.on('member1', 'member2'), ...make.evenly }), pool);
  await placed(members, pool, { member1: 2, member2: 2 }, ({ spec }) => spec.size);
  const text = JSON.stringify({ ...idlePool, spec: { seed: 'SEED' } }).replace('"SEED"', BIG_INTEGER);
  await control.raw('POST', collectionPath(idlePool), text);
}

async function addTemplates({ control }, members) {
  const [service, role] = [make.service(SHOP, 'web'), make.clusterRole('auditor')];
  await control.create(
    make.override('database', secret, make.replacing('/data/host', btoa('replica'), { clusterNames: ['member2'] })),
    make.policy('database', secret, staying),
    make.policy('service', service, staying),
    make.clusterPolicy('auditor', role, staying),
    { ...secret, stringData: { host: 'primary', password: PASSWORD } },
    service,
    role,
  );
  const hosts = { member1: 'primary', member2: 'replica', member3: 'primary' };
  await placed(members, secret, hosts, ({ data }) => atob(data.host));
}

async function addTokens(flotilla) {
  const create = (name, ...flags) => succeed(flotilla, 'token', 'create', name, '--user', 'ann', ...flags);
  await flotilla.control.create(make.roleBinding(SHOP, 'view', 'ann'));
  const tokens = {
    lasting: await create('lasting'),
    expiring: await create('expiring', '--ttl', A_CENTURY),
    revoked: await create('revoked'),
  };
  await succeed(flotilla, 'token', 'revoke', 'revoked');
  return tokens;
}

/** It is left paused, because a stage that waits for health has a deadline of at most a year. */
async function startRollout(flotilla, members) {
  const { control } = flotilla;
  const stages = [
    { name: 'canary', ...make.on('member1') },
    { name: 'rest', maxConcurrent: 1 },
  ];
  await control.create(make.rolloutPolicy('web', web, ...stages));
  await control.create(make.policy('web', web, { ...make.evenly, ...staying }), web);
  await placed(members, web, { member1: 'app:1', member2: 'app:1', member3: 'app:1' }, imageOf);
  for (const member of Object.values(members)) await reportReady(member, web);
  await until('web is ready', async () => (await control.get(web)).status.readyReplicas === 3);
  await bindingOf(control, web, ({ status }) => status.rollout.phase === 'Complete');

  await control.patch(web, { spec: { template: { spec: { containers: [{ name: 'main', image: 'app:2' }] } } } });
  await placed(members, web, { member1: 'app:2', member2: 'app:1', member3: 'app:1' }, imageOf);
  await reportReady(members.member1, web);
  await placed(members, web, { member1: 'app:2', member2: 'app:2', member3: 'app:1' }, imageOf);
  await succeed(flotilla, 'rollout', 'pause', 'deployment/web', '-n', SHOP);
  await bindingOf(control, web, ({ status }) => status.rollout.phase === 'Paused');
  await reportReady(members.member2, web);
  await bindingOf(control, web, ({ status }) => status.rollout.clusters.find(({ name }) => name === 'member2').healthy);
}

/** No grace period ends this eviction, because the old copy is healthy. */
async function startEviction(flotilla, members) {
  const { control } = flotilla;
  const policy = make.policy('cart', cart, make.inOrder('member3', 'member1'), { propagateDeps: true });
  await control.create(policy, cartSettings, cart);
  await placed(members, cart, { member3: 2 });
  await reportReady(members.member3, cart);
  await until('cart is ready', async () => (await control.get(cart)).status.readyReplicas === 2);

  await succeed(flotilla, 'drain', 'member3', '--wait', 0);
  await placed(members, cart, { member1: 2, member3: 2 });
  await bindingOf(control, cart, (one) => make.conditionIn(one, 'Evicting').reason === 'AwaitingReplacement');
}

/** Returns the tokens that it has made. */
export async function populate(flotilla, members) {
  const joining = MEMBER_NAMES.flatMap((name) =>
    make.joining(name, { ...members[name], server: `https://${hostOf(name)}:6443` }),
  );
  await flotilla.control.create(...joining, make.namespace(SHOP));
  await addCustomKind(flotilla, members);
  await addTemplates(flotilla, members);
  await startRollout(flotilla, members);
  await startEviction(flotilla, members);
  return addTokens(flotilla);
}
