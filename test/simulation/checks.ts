// What must hold all through a run, and at its end.
import { jsonEqual } from '@flotilla/base/json';
import { manifestsOf, Mark } from '@flotilla/kinds/work';
import { identify, identityOf, isTerminating } from '@flotilla/kube';
import * as make from '../support/objects.ts';
import { ANCHORS } from './events.ts';
import { untruthsAtRest } from './truth.ts';

const placeOf = (cluster, identity) => `${identity} on ${cluster}`;
export const workIdOf = ({ metadata }) => metadata.labels[Mark.workId];
const namesIn = (targets = []) => targets.map(({ name }) => name);
const isAnchor = (object) => ANCHORS.map(identify).includes(identify(object));

/** Its own clusters, and those of the workloads that need it. */
const clustersOf = ({ spec }) => [spec, ...(spec.requiredBy ?? [])].flatMap(({ clusters }) => namesIn(clusters));
const evictingFrom = ({ spec }) => spec.gracefulEvictionTasks?.map(({ fromCluster }) => fromCluster) ?? [];

function wantedPlaces({ list, get }) {
  const hasTemplate = ({ spec: { resource } }) =>
    get({ ...resource, metadata: resource })?.metadata.uid === resource.uid;
  const bindings = list('ResourceBinding').filter((binding) => !isTerminating(binding) && hasTemplate(binding));
  return new Set(
    bindings.flatMap((one) => clustersOf(one).map((name) => placeOf(name, identityOf(one.spec.resource)))),
  );
}

/** `lost` has the ids of the Works that the store has lost, whose copies nothing knows of any more. Call `note` on each write. */
export function trackLostWorks({ list }) {
  const [known, lost] = [new Set(), new Set()];
  function note({ isLoss }) {
    const stored = new Set(list('Work').map(workIdOf));
    if (isLoss) for (const id of known) if (!stored.has(id)) lost.add(id);
    for (const id of stored) known.add(id);
  }
  return { lost, note };
}

/** A copy may be deleted only if, at some time since its Work was made, no binding wanted it there. It returns the lost Works. */
export function watchDeletions(world, afterEachWrite) {
  const [unwanted, { lost, note }] = [new Set(), trackLostWorks(world)];
  world.database.onWrite = (write) => {
    const [wanted, works] = [wantedPlaces(world), world.list('Work')];
    for (const work of works) {
      const cluster = work.metadata.namespace.replace('karmada-es-', '');
      if (!wanted.has(placeOf(cluster, identify(manifestsOf(work)[0])))) unwanted.add(workIdOf(work));
    }
    note(write);
    afterEachWrite();
  };
  for (const member of world.members) {
    member.onDelete = (copy) => {
      const place = placeOf(member.name, identify(copy));
      world.log(`  Flotilla deletes ${place}`);
      if (isAnchor(copy) || !unwanted.has(workIdOf(copy))) world.fail(`${place} was deleted while it was wanted`);
    };
  }
  return lost;
}

const contentOf = ({ spec, data }) => data ?? [spec.replicas, spec.template.spec, spec.minReadySeconds];

function expectedOn(cluster, binding, { get }) {
  const { resource, clusters, replicas } = binding.spec;
  const live = get({ ...resource, metadata: resource });
  const isReleased = binding.metadata.annotations?.['flotilla.dev/origin'] === 'released';
  const template = isReleased ? get({ ...binding, kind: 'TemplateSnapshot' }).template : live;
  if (!template.spec) return contentOf(template);
  const override = get(make.override(resource.name, template));
  const isOverridden = override?.spec.overrideRules[0].targetCluster.clusterNames.includes(cluster);
  const share = clusters.find(({ name }) => name === cluster).replicas ?? replicas;
  return contentOf({ spec: { ...template.spec, replicas: share, minReadySeconds: isOverridden ? 7 : undefined } });
}

function* copyFaults(world, lostWorks) {
  const bindings = world.list('ResourceBinding');
  for (const member of world.members) {
    const copies = new Map(
      ['deployments', 'configmaps'].flatMap((one) => member.list(one)).map((one) => [identify(one), one]),
    );
    // One that is still being deleted is reported as that.
    for (const binding of bindings.filter((one) => !isTerminating(one))) {
      const identity = identityOf(binding.spec.resource);
      const [copy, place] = [copies.get(identity), placeOf(member.name, identity)];
      if (evictingFrom(binding).includes(member.name)) copies.delete(identity);
      if (!clustersOf(binding).includes(member.name)) continue;
      copies.delete(identity);
      const [is, shouldBe] = [copy && contentOf(copy), expectedOn(member.name, binding, world)];
      if (copy?.metadata.managedFields && !copy.spec.injected) yield `${place} has lost a field of its member's`;
      if (!jsonEqual(is, shouldBe)) yield `${place} is ${JSON.stringify(is)}, not ${JSON.stringify(shouldBe)}`;
    }
    for (const [identity, copy] of copies) {
      if (!lostWorks.has(workIdOf(copy))) yield `${placeOf(member.name, identity)} is wanted by no binding`;
    }
  }
}

/** A copy that is being evicted gets no edits, and stays for as long as its replacement is not healthy. */
function oldestGenerationOf(template, binding, members) {
  const leaving = members.filter(
    ({ name }) => evictingFrom(binding).includes(name) && !clustersOf(binding).includes(name),
  );
  const copies = leaving
    .flatMap((one) => one.list('deployments'))
    .filter((one) => identify(one) === identify(template));
  return Math.min(
    template.metadata.generation,
    ...copies.map(({ metadata }) => metadata.annotations[Mark.templateGeneration]),
  );
}

function* statusFaults({ list, get, members }) {
  for (const template of list('Deployment')) {
    const { name, generation, labels, annotations } = template.metadata;
    const selecting = list('PropagationPolicy').filter(
      ({
        spec: {
          resourceSelectors: [selector],
        },
      }) => (selector.name ? selector.name === name : labels.team === 'shop'),
    );
    const holder = annotations?.['propagationpolicy.karmada.io/name'];
    if (holder ? !selecting.some(({ metadata }) => metadata.name === holder) : selecting.length > 0) {
      yield `${name} is held by ${holder ?? 'no policy'}`;
    }
    if (!holder) continue;
    const { metadata, spec, status } = get(make.bindingOf(template));
    if (status?.schedulerObservedGeneration !== metadata.generation) yield `the binding of ${name} is not decided`;
    if (spec.replicas !== template.spec.replicas) yield `the binding of ${name} has ${spec.replicas} replicas`;
    const [observed, oldest] = [template.status?.observedGeneration, oldestGenerationOf(template, { spec }, members)];
    if (spec.clusters && !(oldest < generation ? observed <= oldest : observed === generation)) {
      yield `${name} has observed generation ${observed} of ${generation}`;
    }
  }
  const leaving = ['PropagationPolicy', 'ResourceBinding', 'Work'].flatMap(list).filter(isTerminating);
  for (const object of leaving) yield `${identify(object)} is still being deleted`;
}

/** For a world that has settled. */
export const faultsIn = (world, lostWorks) => [
  ...copyFaults(world, lostWorks),
  ...statusFaults(world),
  ...untruthsAtRest(world),
];
