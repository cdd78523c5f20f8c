// A run in which endpoints change, and a MultiClusterService's clusters change roles and are tainted.
import { jsonEqual } from '@flotilla/base/json';
import { Mark } from '@flotilla/kinds/work';
import * as make from '../support/objects.ts';
import { addressesIn, dispatchedAmong, multiClusterService, receivedIn, sliceOf } from '../support/services.ts';
import { tainting } from './steps.ts';
import { CLUSTERS } from './world.ts';

/** The anchor keeps the kinds in use on every member. An agent that restarts would otherwise save its settings without them. */
const [api, anchor] = ['api', 'anchor'].map((name) => make.service('shop', name));
const idOf = ({ metadata }) => metadata.labels[Mark.workId];

const slicesOn = (member) =>
  member.list('endpointslices').filter(({ metadata }) => metadata.labels['kubernetes.io/service-name'] === 'api');
const ownSlicesOn = (member) => slicesOn(member).filter((slice) => !idOf(slice));

function changeSlice({ chance, members }) {
  const [member, name] = [chance.pick(members), `api-${chance.between(1, 2)}`];
  const stored = ownSlicesOn(member).find(({ metadata }) => metadata.name === name);
  if (stored && chance.oneIn(3)) {
    member.remove('endpointslices', stored);
    return `delete slice ${name} on ${member.name}`;
  }
  const address = () => `${chance.oneIn(3) ? '!' : ''}10.${members.indexOf(member)}.0.${chance.between(1, 250)}`;
  const addresses = Array.from({ length: chance.between(0, 2) }, address);
  member.put('endpointslices', sliceOf(api, name, ...addresses));
  return `give slice ${name} on ${member.name} the endpoints ${addresses}`;
}

async function changeRoles({ chance, apply, remove }) {
  if (chance.oneIn(6)) {
    await remove(multiClusterService(api));
    return 'delete the MultiClusterService';
  }
  const [providers, consumers] = [0, 1].map(() => (chance.oneIn(3) ? undefined : chance.some(CLUSTERS)));
  await apply(multiClusterService(api, providers, consumers));
  return `have ${providers ?? 'all'} provide for ${consumers ?? 'all'}`;
}

async function changeTaint(world) {
  const [name, effect] = [world.chance.pick(CLUSTERS), world.chance.oneIn(2) ? 'NoExecute' : undefined];
  await tainting(name, effect)(world);
  return `${effect ? 'taint' : 'untaint'} ${name}`;
}

/** By the rules, from what the members have, and with none of the service's code. */
function dueOn(consumer, { get, members }) {
  const { spec } = get(multiClusterService(api)) ?? {};
  const has = (list, { name }) => spec && (list?.some((one) => one.name === name) ?? true);
  if (!has(spec?.consumerClusters, consumer)) return {};
  const providers = members.filter((one) => has(spec.providerClusters, one));
  const isTainted = ({ name }) => get(make.cluster(name)).spec.taints?.length > 0;
  const isServing = (one) => ownSlicesOn(one).some(({ endpoints }) => endpoints.some((at) => at.conditions.ready));
  const needsTainted = !providers.some((one) => !isTainted(one) && isServing(one));
  return Object.fromEntries(
    providers
      .filter((one) => one !== consumer && (!isTainted(one) || (needsTainted && isServing(one))))
      .flatMap((one) => ownSlicesOn(one).map((slice) => [`${one.name}-${slice.metadata.name}`, addressesIn(slice)])),
  );
}

/** The ids of the Works that the store has lost, whose copies nothing knows of any more. */
function noteLostWorks(world) {
  const [known, lost] = [new Set(), new Set()];
  world.database.onWrite = ({ isLoss }) => {
    const ids = world.list('Work').map(idOf);
    for (const id of isLoss ? known : []) if (!ids.includes(id)) lost.add(id);
    for (const id of ids) known.add(id);
  };
  return lost;
}

function* faultsIn(world, lost) {
  for (const member of world.members) {
    const due = dueOn(member, world);
    const has = receivedIn(slicesOn(member).filter((slice) => slice.metadata.name in due || !lost.has(idOf(slice))));
    if (!jsonEqual(has, due)) yield `${member.name} has ${JSON.stringify(has)}, not ${JSON.stringify(due)}`;
  }
  for (const mcs of world.list('MultiClusterService')) {
    const { conditions = [{ type: 'its status' }] } = mcs.status ?? {};
    for (const { type, status, observedGeneration, message } of conditions) {
      if (status !== 'True' || observedGeneration !== mcs.metadata.generation) yield `${type} is behind: ${message}`;
    }
  }
}

export const serviceStory = {
  name: 'service',
  edits: [changeSlice, changeSlice, changeRoles, changeTaint],
  pauses: [10, 100, 1000, 6000],
  async open(world) {
    const lost = noteLostWorks(world);
    for (const [index, member] of world.members.entries()) {
      member.put('endpointslices', sliceOf(anchor, 'anchor-1', `10.${index}.1.1`));
      member.onDelete = (copy) => {
        if (copy.kind === 'EndpointSlice' && dispatchedAmong([copy]).length === 0) {
          world.fail(`${member.name}'s own slice ${copy.metadata.name} was deleted`);
        }
      };
    }
    for (const object of [make.namespace('shop'), api, anchor, multiClusterService(api), multiClusterService(anchor)]) {
      await world.apply(object);
    }
    return () => [...faultsIn(world, lost)];
  },
};
