// The edits of a run about placement. Each returns its line in the story.
import * as make from '../support/objects.ts';
import { CLUSTERS } from './world.ts';

const [NAMESPACE, TAINT] = ['shop', 'example.com/repair'];
const WORKLOADS = ['web', 'cart', 'search'];
const settingsOf = (name) => make.configMap(NAMESPACE, `${name}-settings`);

function workload(name, replicas, image, settings) {
  const made = make.mounting(make.deployment(NAMESPACE, name, replicas), settingsOf(settings));
  made.spec.template.spec.containers[0].image = image;
  return make.withMetadata(made, { labels: { team: name === 'anchor' ? 'platform' : 'shop' } });
}

/** These are wanted on every member from the start to the end, whatever the bindings come to say. */
export const ANCHORS = [make.namespace(NAMESPACE), settingsOf('anchor'), workload('anchor', 6, 'app:1', 'anchor')];
const everywhere = { ...make.evenly, clusterTolerations: [{ key: TAINT, operator: 'Exists' }] };
const BY_LABEL = [{ apiVersion: 'apps/v1', kind: 'Deployment', labelSelector: { matchLabels: { team: 'shop' } } }];
export const OPENING = [
  ...ANCHORS,
  make.policy('anchor', ANCHORS[2], everywhere, { propagateDeps: true }),
  make.policy('one', ANCHORS[2], make.on('a', 'b'), { propagateDeps: true, resourceSelectors: BY_LABEL }),
  settingsOf('shared'),
  workload('web', 3, 'app:1', 'shared'),
];

const anyWorkload = (chance) => workload(chance.pick(WORKLOADS), 1, '', '');

async function applyWorkload({ chance, apply }) {
  const [name, replicas, image] = [chance.pick(WORKLOADS), chance.between(1, 9), `app:${chance.between(2, 99)}`];
  const settings = chance.pick(['shared', name]);
  await apply(workload(name, replicas, image, settings));
  return `apply ${name}: ${replicas} of ${image}, with ${settings}-settings`;
}

/** Its create reaches a member after the executor has given up on it, and after its Work has gone. */
async function applyAndRegret({ chance, time, members, apply, remove }) {
  const [member, brief] = [chance.pick(members), workload('brief', 3, 'app:1', 'shared')];
  member.createsLateByMs = chance.between(31_000, 40_000);
  await apply(brief);
  await time.pass(500);
  member.createsLateByMs = 0;
  await remove(brief);
  return `apply brief, whose create is slow to reach ${member.name}, and delete it`;
}

async function editAnchor({ chance, apply }) {
  await apply(workload('anchor', 6, `app:${chance.between(2, 99)}`, 'anchor'));
  return 'edit the anchor';
}

async function applySettings({ chance, apply }) {
  const settings = settingsOf(chance.pick(['shared', 'anchor', ...WORKLOADS]));
  await apply({ ...settings, data: { key: chance.uid() } });
  return `apply ${settings.metadata.name}`;
}

async function applyPolicy({ chance, apply }) {
  const target = anyWorkload(chance);
  const where = chance.oneIn(3)
    ? { clusterAffinity: { labelSelector: { matchLabels: { tier: 'gold' } } } }
    : make.on(...chance.some(CLUSTERS));
  const policy = make.policy(
    chance.pick(['one', 'two']),
    target,
    { ...where, ...chance.pick([{}, make.evenly, make.byRoom]) },
    {
      priority: chance.between(0, 2),
      propagateDeps: !chance.oneIn(3),
      ...(chance.oneIn(2) ? { resourceSelectors: BY_LABEL } : { preemption: 'Always' }),
    },
  );
  await apply(policy);
  return `apply policy ${policy.metadata.name}: ${JSON.stringify(policy.spec)}`;
}

const overrideOf = (target, clusterNames) =>
  make.override(target.metadata.name, target, {
    targetCluster: { clusterNames },
    overriders: { plaintext: [{ operator: 'add', path: '/spec/minReadySeconds', value: 7 }] },
  });

async function applyOverride({ chance, apply }) {
  const [target, clusters] = [anyWorkload(chance), chance.some(CLUSTERS)];
  await apply(overrideOf(target, clusters));
  return `override ${target.metadata.name} on ${clusters}`;
}

async function removeSomething({ chance, remove }) {
  const target = anyWorkload(chance);
  const others = [settingsOf('shared'), make.policy(chance.pick(['one', 'two']), target), overrideOf(target)];
  const object = chance.pick([target, target, ...others]);
  await remove(object);
  return `delete ${object.kind} ${object.metadata.name}`;
}

async function changeCluster({ chance, get, apply }) {
  const cluster = get(make.cluster(chance.pick(CLUSTERS)));
  const [tier, effect] = [chance.pick(['gold', 'gold', 'tin']), chance.pick(['NoSchedule', 'NoExecute', '', ''])];
  const taints = [
    ...(cluster.spec.taints ?? []).filter(({ key }) => key !== TAINT),
    ...(effect && [{ key: TAINT, effect }]),
  ];
  await apply(make.withMetadata({ ...cluster, spec: { ...cluster.spec, taints } }, { labels: { tier } }));
  return `make ${cluster.metadata.name} ${tier}, with ${effect || 'no taint'}`;
}

function meddleWithCopy({ chance, members }) {
  const member = chance.pick(members);
  const copies = member.list('deployments');
  if (copies.length === 0) return `find nothing to meddle with on ${member.name}`;
  const [copy, deletes] = [chance.pick(copies), chance.oneIn(2)];
  if (deletes) member.remove('deployments', copy);
  else member.put('deployments', { ...copy, spec: { ...copy.spec, replicas: 99 } });
  return `${deletes ? 'delete' : 'scale'} ${copy.metadata.name} on ${member.name}, behind Flotilla's back`;
}

function injectField({ chance, members }) {
  const member = chance.pick(members);
  const copies = member.list('deployments');
  if (copies.length === 0) return `find nothing to inject into on ${member.name}`;
  const copy = chance.pick(copies);
  const managedFields = [{ manager: 'injector', fieldsV1: { 'f:spec': { 'f:injected': {} } } }];
  member.put(
    'deployments',
    make.withMetadata({ ...copy, spec: { ...copy.spec, injected: chance.uid() } }, { managedFields }),
  );
  return `have a controller on ${member.name} fill in a field of ${copy.metadata.name}`;
}

function crashOrRecover({ chance, members }) {
  const member = chance.pick(members);
  const copies = member.list('deployments').filter(({ status }) => status);
  if (copies.length === 0) return `find no pods on ${member.name}`;
  const copy = chance.pick(copies);
  const ready = copy.status.readyReplicas > 0 ? 0 : copy.status.replicas;
  member.setReady(copy, ready);
  return `have the pods of ${copy.metadata.name} on ${member.name} ${ready ? 'recover' : 'crash'}`;
}

export const EDITS = [
  ...[applyWorkload, applyWorkload, applyWorkload, applyPolicy, applyPolicy, removeSomething, removeSomething],
  ...[
    editAnchor,
    applySettings,
    applyOverride,
    changeCluster,
    meddleWithCopy,
    injectField,
    crashOrRecover,
    applyAndRegret,
  ],
];
