// What can happen in a run. Each event returns its line in the story.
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

const seconds = (milliseconds) => `${milliseconds / 1000} s`;
const anyWorkload = (chance) => workload(chance.pick(WORKLOADS), 1, '', '');

async function applyWorkload({ chance, apply }) {
  const [name, replicas, image] = [chance.pick(WORKLOADS), chance.between(1, 9), `app:${chance.between(2, 99)}`];
  const settings = chance.pick(['shared', name]);
  await apply(workload(name, replicas, image, settings));
  return `apply ${name}: ${replicas} of ${image}, with ${settings}-settings`;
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

function silenceWatch({ chance, time, members }) {
  const [member, length] = [chance.pick(members), chance.between(1000, 60_000)];
  member.unwatchable.add('deployments');
  time.after(length, () => member.unwatchable.clear());
  return `hide the Deployments of ${member.name} from lists and watches for ${seconds(length)}`;
}

function killProcess({ chance, processes, agents }) {
  const [process, length] = [chance.pick([...processes, ...agents]), chance.between(0, 15_000)];
  process.kill(length);
  return `kill ${process.name} for ${seconds(length)}`;
}

function pauseProcess({ chance, processes, agents }) {
  const [process, length] = [chance.pick([...processes, ...agents]), chance.between(1000, 25_000)];
  process.pause(length);
  return `pause ${process.name} for ${seconds(length)}`;
}

function takeDown({ chance, time, database, members }) {
  const [victim, length] = [chance.pick([database, ...members]), chance.between(100, 30_000)];
  victim.isDown = true;
  time.after(length, () => (victim.isDown = false));
  return `take ${victim.name ?? 'the store'} down for ${seconds(length)}`;
}

function cutOff({ chance, time, agents }) {
  const [{ member }, length] = [chance.pick(agents), chance.between(1000, 70_000)];
  member.isCutOff = true;
  time.after(length, () => (member.isCutOff = false));
  return `cut the agents of ${member.name} off for ${seconds(length)}`;
}

function restartStore({ chance, database }) {
  const lost = chance.oneIn(2) ? database.restart(chance.between(1, 20)) : database.restart(0);
  return `restart the store, which loses ${lost} commits`;
}

export const EDITS = [
  ...[applyWorkload, applyWorkload, applyWorkload, applyPolicy, applyPolicy, removeSomething, removeSomething],
  ...[editAnchor, applySettings, applyOverride, changeCluster, meddleWithCopy, injectField],
];
export const FAULTS = [killProcess, killProcess, pauseProcess, pauseProcess, takeDown, restartStore, silenceWatch];
export const AGENT_FAULTS = [cutOff, cutOff];
