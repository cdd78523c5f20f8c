// Short stories that between them need every watch.
import { timestamp } from '@flotilla/base';
import { joinTokenSecret } from '@flotilla/kinds/join-token';
import { HISTORY_KINDS } from '@flotilla/kinds/rollout-history';
import { SNAPSHOT_KINDS } from '@flotilla/kinds/snapshot';
import { TimelinePage } from '@flotilla/kinds/timeline';
import { Withdrawal } from '@flotilla/kinds/withdrawal';
import { clusterOf, manifestsOf, Mark } from '@flotilla/kinds/work';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { create, Objects, put } from '@flotilla/store';
import * as make from '../support/objects.ts';
import { AUTOSCALER_SCENES } from './autoscaler-scenes.ts';
import { EXPORT_SCENES } from './export-scenes.ts';
import { IDENTITY_SCENES } from './identity-scenes.ts';
import { MEMBER_AUTOSCALER_SCENES } from './member-autoscaler-scenes.ts';
import { MEMBER_QUOTA_SCENES } from './member-quota-scenes.ts';
import { QUOTA_SCENES } from './quota-scenes.ts';
import { RELEASE_SCENES } from './release-scenes.ts';
import { SERVICE_SCENES } from './service-scenes.ts';
import { SEARCH_SCENES } from './search.ts';
import {
  cart,
  editing,
  extra,
  GOLD,
  labelling,
  leavingUnseen,
  memberNamed,
  ownedBy,
  removing,
  scene,
  settings,
  shop,
  tainting,
  takingDown,
  web,
} from './steps.ts';
import { joiningOf, putBehindAgents } from './world.ts';

const { on, policy, withMetadata } = make;

const resizing = (name, cpu) => (world) => {
  const member = memberNamed(world, name);
  const [node] = member.list('nodes');
  member.put('nodes', { ...node, status: { ...node.status, allocatable: { ...node.status.allocatable, cpu } } });
};

const workOf = (world, { kind }, cluster = 'a') =>
  world.list('Work').find((work) => clusterOf(work) === cluster && manifestsOf(work)[0].kind === kind);

const submitted = (name, target, ...clusters) => ({
  ...withMetadata(make.bindingOf(target), { name }),
  spec: { resource: make.referenceTo(target), clusters: clusters.map((cluster) => ({ name: cluster })) },
});
const labelledBy = (name, target, targetCluster) =>
  make.override(name, target, {
    targetCluster,
    overriders: { labelsOverrider: [{ operator: 'add', value: { overridden: name } }] },
  });
const scripted = (scripts) => make.customization('deployments', web, scripts);
const withFailback = (one) => withMetadata(one, { annotations: { 'flotilla.dev/failback-after': '1s' } });

const pools = make.definition('example.com', 'v1', 'Pool');
const pool = (name, version) => ({
  apiVersion: `example.com/${version}`,
  kind: 'Pool',
  metadata: { namespace: 'shop', name },
});

function recordWithdrawal(world, name, age) {
  const clock = { now: () => world.time.now() - age };
  const manifest = withMetadata(settings, { labels: { [Mark.workId]: name } });
  return new Objects(world.database, { clock, newUid: world.chance.uid }).write(
    create(Withdrawal, {
      ...typeOf(Withdrawal),
      metadata: { namespace: 'karmada-es-a', name, annotations: { [Mark.workName]: name } },
      spec: { workload: { manifests: [manifest] } },
    }),
  );
}

function putLateCopy(world) {
  const annotations = {
    [Mark.controlPlane]: world.get(make.namespace('kube-system')).metadata.uid,
    [Mark.workNamespace]: 'karmada-es-a',
    [Mark.workName]: 'late',
  };
  const labels = { [Mark.managed]: 'true', [Mark.workId]: 'late' };
  memberNamed(world, 'a').put('configmaps', withMetadata(settings, { labels, annotations }));
}

function leaveOneReplicaUnready(world) {
  const member = memberNamed(world, 'a');
  const [copy] = member.list('deployments');
  member.put('deployments', { ...copy, status: { ...copy.status, readyReplicas: 1, availableReplicas: 1 } });
}

function putStuckPod(world) {
  const lastTransitionTime = timestamp(world.time.now());
  memberNamed(world, 'a').put('pods', {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { namespace: 'shop', name: 'web-1', labels: { app: 'web', [Mark.managed]: 'true' } },
    status: { conditions: [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable', lastTransitionTime }] },
  });
}

/** With a token that expires in a day, and that nothing renews. */
function secretExpiring(world, cluster) {
  const claims = Buffer.from(JSON.stringify({ exp: Math.floor(world.time.now() / 1000) + 86_400 }));
  return { ...joiningOf(cluster)[0], stringData: { caBundle: '', token: `e30.${claims.toString('base64url')}.` } };
}

export const SCENES = [
  scene(
    'a workload from start to end',
    policy('web', web, on('a')),
    web,
    ({ objects, get }) => objects.write(put(builtIn.Deployment, get(web), { ...get(web), status: undefined })),
    (world) => memberNamed(world, 'a').remove('deployments', web),
    (world) => editing(workOf(world, web), ({ spec }) => (spec.suspendDispatching = true))(world),
    removing(make.bindingOf(web)),
    removing(web),
    removing(policy('web', web)),
  ),
  scene(
    'policies come and go',
    [web, cart],
    policy('web', web, on('a')),
    policy('all', web, on('b'), { resourceSelectors: [{ apiVersion: 'apps/v1', kind: 'Deployment' }] }),
    removing(policy('web', web)),
  ),
  scene(
    'a policy waits for what it names',
    [web, policy('web', web, on('a'), { dependentOverrides: ['mirror'] })],
    policy('idle', extra, on('a'), { dependentOverrides: ['mirror'] }),
    labelledBy('mirror', cart),
    [
      cart,
      policy('cart', cart, on('a'), {
        schedulePriority: { priorityClassSource: 'KubePriorityClass', priorityClassName: 'high' },
      }),
    ],
    { apiVersion: 'scheduling.k8s.io/v1', kind: 'PriorityClass', metadata: { name: 'high' }, value: 10 },
  ),
  scene(
    'dependencies',
    [make.mounting(web, settings), policy('web', web, on('a'))],
    policy('web', web, on('a'), { propagateDeps: true }),
    settings,
    removing(make.bindingOf(settings)),
    policy('web', web, on('b'), { propagateDeps: true }),
    extra,
    scripted({ dependencyInterpretation: 'needs the ConfigMap extra' }),
  ),
  scene(
    'the dependencies of a submitted binding',
    [web, settings, { ...submitted('web', web), spec: { resource: make.referenceTo(web), propagateDeps: true } }],
    make.mounting(web, settings),
  ),
  scene(
    'submitted bindings',
    submitted('idle', settings),
    settings,
    submitted('first', settings, 'a'),
    submitted('second', settings, 'a'),
    { ...settings, data: { key: 'other' } },
    removing(submitted('first', settings)),
    [extra, submitted('early', extra, 'd')],
    make.cluster('d', { syncMode: 'Push' }),
  ),
  scene(
    'overrides',
    [web, policy('web', web, on('a'))],
    labelledBy('everywhere', web),
    labelledBy('gold', web, GOLD),
    labelling('a', { tier: 'gold' }),
    labelledBy('namespace', shop),
    (world) => world.remove(workOf(world, shop, 'b')),
  ),
  scene(
    'scripts',
    [web, policy('web', web, on('a'))],
    scripted({ healthInterpretation: 'never healthy' }),
    removing(scripted({})),
    scripted({ statusAggregation: 'one collision' }),
    scripted({ replicaRevision: 'a minute to be ready' }),
    scripted({ replicaResource: 'one more replica' }),
  ),
  scene(
    'a script for a workload with no Works',
    [web, submitted('idle', web)],
    scripted({ statusAggregation: 'one collision' }),
  ),
  scene(
    'a custom kind gains a version, and goes',
    pools,
    [pool('claimed', 'v1'), policy('pool', pool('claimed', 'v2'), on('a'))],
    [pool('sent', 'v1'), submitted('sent', pool('sent', 'v1'), 'a'), labelledBy('pool', pool('sent', 'v2'))],
    editing(pools, ({ spec }) => spec.versions.push({ ...spec.versions[0], name: 'v2', storage: false })),
    policy('other', { ...pool('other', 'v1'), kind: 'Lake' }, on('a')),
    make.definition('example.com', 'v1', 'Lake'),
    removing(pools),
  ),
  ...QUOTA_SCENES,
  ...RELEASE_SCENES,
  ...EXPORT_SCENES,
  ...IDENTITY_SCENES,
  ...AUTOSCALER_SCENES,
  ...SERVICE_SCENES,
  ...MEMBER_AUTOSCALER_SCENES,
  ...MEMBER_QUOTA_SCENES,
  ...SEARCH_SCENES,
  scene(
    'a member goes down, comes back, and leaves',
    [web, policy('web', web, on('a')), extra],
    takingDown('a', true),
    submitted('extra', extra, 'a'),
    takingDown('a', false),
    takingDown('a', true),
    removing(make.cluster('a')),
    removing(make.cluster('b')),
  ),
  {
    // A probe would make up for a missing watch, so this does not wait for one.
    quietMs: 1000,
    ...scene('what is probed', resizing('a', '32'), removing(joiningOf('a')[0])),
  },
  scene(
    'tokens that expire',
    (world) => world.apply(secretExpiring(world, 'a')),
    (world) => world.apply(withMetadata(secretExpiring(world, 'b'), { name: 'other' })),
    editing(make.cluster('b'), ({ spec }) => (spec.secretRef.name = 'other')),
  ),
  scene(
    'room',
    resizing('a', '1'),
    [web, cart].flatMap((one) => [one, policy(one.metadata.name, one, { ...on('a'), ...make.byRoom })]),
    resizing('a', '2'),
  ),
  scene(
    'where workloads may go',
    [web, policy('web', web, { clusterAffinity: GOLD })],
    labelling('a', { tier: 'gold' }),
    [web, cart].flatMap((one) => [
      withMetadata(one, { labels: { group: 'shop' } }),
      policy(one.metadata.name, one, { ...on('a'), workloadAffinity: { antiAffinity: { groupByLabelKey: 'group' } } }),
    ]),
    removing(cart),
    withMetadata(cart, { labels: { group: 'shop' } }),
    removing(web),
  ),
  scene(
    'eviction and failback',
    [web, cart].flatMap((one) => [one, policy(one.metadata.name, one, make.inOrder('a', 'b'))]),
    tainting('a', 'NoExecute'),
    tainting('a'),
    withFailback(policy('web', web, make.inOrder('a', 'b'))),
    {
      apiVersion: 'apps.karmada.io/v1alpha1',
      kind: 'WorkloadRebalancer',
      metadata: { name: 'cart' },
      spec: { workloads: [make.referenceTo(cart)] },
    },
  ),
  scene(
    'failback to a cluster that gains room',
    resizing('a', '1'),
    [web, withFailback(policy('web', web, { ...make.inOrder('a', 'b'), ...make.byRoom }))],
    resizing('a', '8'),
  ),
  scene(
    'a replica finds no node',
    [web, policy('web', web, { ...on('a'), ...make.byRoom })],
    leaveOneReplicaUnready,
    putStuckPod,
  ),
  scene('a watch fails for good', [web, policy('web', web, on('a'))], (world) => {
    memberNamed(world, 'a').unwatchable.add('deployments');
    return world.time.pass(45_000);
  }),
  scene(
    'a Pull cluster',
    [web, policy('web', web, on('a'))],
    (world) => putBehindAgents(world, 'a'),
    editing(web, ({ spec }) => (spec.replicas = 3)),
    scripted({ healthInterpretation: 'never healthy' }),
    (world) => world.apply(joinTokenSecret('stale0.0123456789abcdef', { usesLeft: 1, expiresAt: world.time.now() })),
    removing(web),
  ),
  scene('a profile', removing({ kind: 'ClusterProfile', metadata: { namespace: 'karmada-system', name: 'a' } })),
  scene('a ConfigMap is missing', [make.mounting(web, settings), policy('web', web, on('a'))]),
  scene(
    'taint policies',
    labelling('a', { tier: 'gold' }),
    {
      apiVersion: 'policy.karmada.io/v1alpha1',
      kind: 'ClusterTaintPolicy',
      metadata: { name: 'gold' },
      spec: {
        targetClusters: GOLD,
        addOnConditions: [{ conditionType: 'Ready', operator: 'In', statusValues: ['True'] }],
        taints: [{ key: 'example.com/reserved', effect: 'NoSchedule' }],
      },
    },
    labelling('b', { tier: 'gold' }),
  ),
  scene(
    'owners and namespaces',
    ownedBy(extra, withMetadata(settings, { uid: 'gone' })),
    settings,
    (world) => world.apply(ownedBy(extra, world.get(settings))),
    removing(settings, 'foregroundDeletion'),
    settings,
    removing(shop),
    removing(make.namespace('karmada-system')),
  ),
  scene(
    'what a lagging cache never saw come',
    (world) => leavingUnseen(world, SNAPSHOT_KINDS[0]),
    (world) => leavingUnseen(world, HISTORY_KINDS[0]),
  ),
  scene(
    'withdrawals',
    putLateCopy,
    (world) => recordWithdrawal(world, 'late', 0),
    (world) => recordWithdrawal(world, 'old', 2 * 3_600_000),
  ),
  scene(
    'a Job outlives its TTL',
    make.job('shop', 'once', { ttlSecondsAfterFinished: 0 }),
    ({ objects, get, time }) => {
      const job = get(make.job('shop', 'once'));
      const conditions = [{ type: 'Complete', status: 'True', lastTransitionTime: timestamp(time.now()) }];
      return objects.write(put(builtIn.Job, job, { ...job, status: { conditions } }));
    },
  ),
  scene('too long a timeline', ({ objects }) => {
    const page = { ...typeOf(TimelinePage), metadata: { name: 'huge' }, scope: 'shop', bytes: 1 << 30, entries: [] };
    return objects.write(create(TimelinePage, page));
  }),
  scene('too many events', ({ objects }) => {
    const event = (index) => ({ ...typeOf(builtIn.Event), metadata: { namespace: 'shop', name: `event-${index}` } });
    return objects.commit(Array.from({ length: 2200 }, (_, index) => create(builtIn.Event, event(index))));
  }),
];
