// A run in which an application is released again and again, undone, failed over and failed back.
import * as make from '../support/objects.ts';
import { CLUSTERS } from './world.ts';

const [NAMESPACE, TAINT] = ['shop', 'example.com/repair'];
const labels = { app: 'shop' };
const labelled = (object) => make.withMetadata(object, { labels });

/** Every part of a version says which it is of. One that ends in `broken` never becomes ready. */
function partsOf(version, replicas = 3) {
  const map = (name) => labelled(make.configMap(NAMESPACE, name, { version }));
  const [settings, versioned] = [map('settings'), map(`settings-${version}`)];
  const workload = (name, ...maps) =>
    labelled(make.mounting(make.withImage(make.deployment(NAMESPACE, name, replicas), `app:${version}`), ...maps));
  return { settings, versioned, web: workload('web', settings, versioned), db: workload('db', settings) };
}

const versionOf = ({ data, spec }) => data?.version ?? spec?.template?.spec.containers[0].image.split(':')[1];
const POLICY = make.rolloutPolicy('shop', partsOf('').web);
const rolloutIn = ({ get }) => get(POLICY).status?.rollout;

/** `web` is on every cluster, so every stage can try a version. `db` is on b, and on c while b is tainted. */
function policiesFrom(chance) {
  const { web, db } = partsOf('');
  const clusterTolerations = [{ key: TAINT, operator: 'Exists' }];
  const stages = CLUSTERS.map((name) => ({
    name,
    ...make.on(name),
    soak: `${chance.between(0, 3)}s`,
    deadline: '20s',
  }));
  const [byLabels, sendsMaps] = [{ labelSelector: { matchLabels: labels } }, chance.oneIn(2)];
  const selection = sendsMaps ? byLabels : { resourceSelectors: [web, db].map(make.referenceTo) };
  const maps = { resourceSelectors: [{ apiVersion: 'v1', kind: 'ConfigMap' }] };
  return [
    { ...POLICY, spec: { together: true, undoOnHalt: chance.oneIn(2), revisionHistoryLimit: 2, stages, ...selection } },
    make.policy('web', web, { clusterTolerations }, { propagateDeps: !sendsMaps }),
    make.withMetadata(make.policy('db', db, make.inOrder('b', 'c')), {
      annotations: { 'flotilla.dev/failback-after': '1s' },
    }),
    ...(sendsMaps ? [make.policy('maps', web, { clusterTolerations }, maps)] : []),
  ];
}

/** As Helm upgrades: it applies what the version has, and deletes the rest. What it was told is stored is never lost. */
async function ship(world, version) {
  const parts = Object.values(partsOf(version, world.chance.between(1, 5)));
  for (const part of parts) await world.apply(part);
  for (const map of world.list('ConfigMap').filter(({ data }) => data.version !== version)) await world.remove(map);
  world.database.secure();
  world.versions.push(version);
  return `ship version ${version}`;
}

const shipNew = (world) => ship(world, `${world.versions.length + 1}${world.chance.oneIn(3) ? '-broken' : ''}`);
const shipAgain = (world) => ship(world, world.chance.pick(world.versions.slice(-3)));

async function steer({ get, apply }, annotations) {
  const policy = get(POLICY);
  await apply(make.withMetadata(policy, { annotations: { ...policy.metadata.annotations, ...annotations } }));
}

async function undo(world) {
  const { revision, history = [] } = rolloutIn(world) ?? {};
  if (history.length < 2) return 'find nothing to undo';
  const target = world.chance.pick(history.slice(0, -1)).revision;
  await steer(world, { 'flotilla.dev/rollout-undo': `${revision}/${target}` });
  return `undo revision ${revision}, to ${target}`;
}

/** To resume past a stage that was emptied is to skip it, which the checks would take for a fault. */
async function resume(world) {
  const { haltedAt, resumeSkips, message } = rolloutIn(world) ?? {};
  if (!haltedAt || resumeSkips) return 'find nothing to resume';
  await steer(world, { 'flotilla.dev/rollout-resumed': haltedAt });
  return `resume after "${message}"`;
}

async function taintB(world, isTainted = world.chance.oneIn(2)) {
  const cluster = world.get(make.cluster('b'));
  const others = (cluster.spec.taints ?? []).filter(({ key }) => key !== TAINT);
  const taints = isTainted ? [...others, { key: TAINT, effect: 'NoExecute' }] : others;
  await world.apply({ ...cluster, spec: { ...cluster.spec, taints } });
  return isTainted ? 'taint b, so that db fails over' : 'take the taint off b, so that db fails back';
}

/** It reads only the members, so it does not depend on what Flotilla believes. */
function watchStages(world) {
  const proved = new Map(CLUSTERS.map((name) => [name, new Set()]));
  let hasLostCommits = false;
  world.database.onWrite = ({ isLoss }) => (hasLostCommits ||= isLoss);
  for (const [index, member] of world.members.entries()) {
    member.onPut = (copy) => {
      const [version, { name, generation }, { status }] = [versionOf(copy), copy.metadata, copy];
      if (name === 'web' && status?.readyReplicas > 0 && status.observedGeneration === generation) {
        proved.get(member.name).add(version);
      }
      const skipped = version && CLUSTERS.slice(0, index).find((earlier) => !proved.get(earlier).has(version));
      if (skipped) world.fail(`${member.name} has ${name} of version ${version}, which is unproved on ${skipped}`);
    };
    member.onDelete = ({ metadata: { name } }) => {
      const mounts = member.list('deployments').find(({ metadata }) => metadata.name === 'web')?.spec.template
        .spec.volumes;
      // A store that has gone back may think that the member still has an earlier version.
      if (!hasLostCommits && (name === 'web' || mounts?.some((one) => one.name === name))) {
        world.fail(`${name} was deleted from ${member.name}, which needs it`);
      }
    };
  }
  return () => hasLostCommits;
}

function* faultsAtEnd(world, hasLostCommits) {
  const version = world.versions.at(-1);
  const { status, message } = make.conditionIn(world.get(POLICY), 'Complete');
  if (status !== 'True') yield `the last release is not complete: ${message}`;
  for (const member of world.members) {
    const wanted = ['settings', `settings-${version}`, 'web', ...(member.name === 'b' ? ['db'] : [])];
    const copies = ['configmaps', 'deployments'].flatMap((plural) => member.list(plural));
    for (const name of wanted) {
      const has = versionOf(copies.find(({ metadata }) => metadata.name === name) ?? {});
      if (has !== version) yield `${name} on ${member.name} is of version ${has}, not ${version}`;
    }
    // Nothing knows of a copy whose Work the store has lost.
    for (const { metadata } of hasLostCommits ? [] : copies) {
      if (!wanted.includes(metadata.name)) yield `${metadata.name} is left on ${member.name}`;
    }
  }
}

export const releaseStory = {
  name: 'release',
  edits: [shipNew, shipNew, shipAgain, undo, resume, taintB],
  /** Long enough for a stage to pass, or to halt. */
  pauses: [10, 1000, 6000, 30_000],
  async open(world) {
    const hasLostCommits = watchStages(world);
    world.versions = [];
    // A stage whose cluster has yet to be probed would be empty, and rightly skipped.
    await world.time.pass(10_000);
    for (const object of [make.namespace(NAMESPACE), ...policiesFrom(world.chance)]) await world.apply(object);
    world.log(await shipNew(world));
    return () => [...faultsAtEnd(world, hasLostCommits())];
  },
  /** Whatever has gone before, a good version must get through. */
  async close(world, rest) {
    world.log(await taintB(world, false));
    await rest();
    world.log(await ship(world, 'last'));
  },
};
