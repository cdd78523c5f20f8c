// The checks that status is true or Unknown. They compare it with the members themselves.
import * as make from '../support/objects.ts';
import { ANCHORS } from './events.ts';

/** By then Flotilla must have stopped vouching for a copy that it cannot see. */
const DOUBT_LIMIT_MS = 50_000;

const imageOf = ({ spec }) => spec.template.spec.containers[0].image;
const readyIn = (object) => object?.status?.readyReplicas ?? 0;
const copyOf = (template, member) =>
  member.list('deployments').find(({ metadata }) => metadata.name === template.metadata.name);
const reportsOn = (template, { get }) => get(make.bindingOf(template))?.status?.aggregatedStatus ?? [];

/** `kubectl rollout status` goes by these fields. It gives the check to make after each commit. */
export function watchRollouts(world) {
  const [started, reported] = [new Set(), new Set()];
  const versionOf = (object) => `${object.metadata.name} with ${imageOf(object)}`;
  for (const member of world.members) {
    member.onPut = (copy) => {
      const isObserved = copy.kind === 'Deployment' && copy.status?.observedGeneration === copy.metadata.generation;
      if (isObserved) started.add(versionOf(copy));
    };
  }
  return () => {
    for (const template of world.list('Deployment')) {
      const [{ metadata, status }, version] = [template, versionOf(template)];
      const claimsRollout = status?.observedGeneration === metadata.generation && status.updatedReplicas > 0;
      if (!claimsRollout || started.has(version) || reported.has(version)) continue;
      reported.add(version);
      world.fail(`the status is untrue: no member has started ${version}`);
    }
  };
}

/** At rest nothing is in doubt, so `Unknown` will not do. */
export function* untruthsAtRest(world) {
  for (const template of world.list('Deployment')) {
    const { name, annotations } = template.metadata;
    if (!annotations?.['propagationpolicy.karmada.io/name']) continue;
    let total = 0;
    for (const report of reportsOn(template, world)) {
      const copy = copyOf(
        template,
        world.members.find((one) => one.name === report.clusterName),
      );
      const is = `${copy && readyIn(copy) === copy.spec.replicas ? 'Healthy' : 'Unhealthy'}, ${readyIn(copy)} ready`;
      const says = `${report.health}, ${readyIn(report)} ready`;
      if (says !== is) yield `the status is untrue: ${name} on ${report.clusterName} is ${is}, and not ${says}`;
      total += readyIn(copy);
    }
    if (readyIn(template) !== total) yield `the status is untrue: ${name} has ${total} ready, not ${readyIn(template)}`;
  }
}

/** Each keeps Flotilla from seeing a member for this long, and gives its line in the story. */
const BLINDINGS = [
  ({ healAfter }, member, length) => {
    member.isDown = true;
    healAfter(length, () => (member.isDown = false));
    return 'its API server is down';
  },
  ({ healAfter }, member, length) => {
    member.unwatchable.add('deployments');
    healAfter(length, () => member.unwatchable.clear());
    return 'its Deployments cannot be listed or watched';
  },
  ({ network, processes, agents }, member, length) => {
    const senders = [member, ...agents.filter((agent) => agent.member === member)];
    for (const from of senders) for (const to of processes) network.partition(from.name, to.name, length);
    return 'nothing from it reaches the control plane';
  },
];

/** The pods on a member crash while Flotilla cannot see it. */
export async function checkDoubt(world) {
  const { chance, time, members } = world;
  const [member, anchor] = [chance.pick(members), ANCHORS.at(-1)];
  const cause = chance.pick(BLINDINGS)(world, member, DOUBT_LIMIT_MS + 1);
  for (const copy of member.list('deployments')) member.setReady(copy, 0);
  world.log(`the pods on ${member.name} crash, while ${cause}`);
  await time.pass(DOUBT_LIMIT_MS);

  const { health } = reportsOn(anchor, world).find(({ clusterName }) => clusterName === member.name) ?? {};
  const [says, is] = [readyIn(world.get(anchor)), members.reduce((sum, one) => sum + readyIn(copyOf(anchor, one)), 0)];
  if (health === 'Healthy' || says > is) {
    world.fail(`the status is stale: the anchor is ${health} on ${member.name}, and has ${is} ready and not ${says}`);
  }
}
