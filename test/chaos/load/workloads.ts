// What a client can do with a workload, placed either by a policy or by a submitted binding.
import * as make from '../../support/objects.ts';
import { historyKeyOf } from '../history.ts';
import { MEMBERS } from '../stack/stack.ts';
import { NAMESPACE } from './kinds.ts';

/** So that each member named has a share, and scaling is never a reason to delete a copy. */
const FEWEST_REPLICAS = MEMBERS.length;

function newWorkload(client, name, random) {
  const template = make.deployment(NAMESPACE, name, FEWEST_REPLICAS);
  // It never leaves this member, where no deletion can then be put down to a move.
  const home = random.pick(MEMBERS);
  let members = random.pick([[home], MEMBERS]);
  let releases = 1;
  const intentFor = (members) => ({ workload: historyKeyOf(template), members });
  return {
    template,
    placement: () => make.on(...members),
    intent: () => intentFor(members),
    move: () => (members = members === MEMBERS ? [home] : MEMBERS),
    release: () =>
      client.edit(template, { template: { spec: { containers: [{ name: 'main', image: `app:${++releases}` }] } } }),
    async scale() {
      template.spec.replicas = random.between(FEWEST_REPLICAS, 9);
      await client.edit(template, { replicas: template.spec.replicas });
    },
    remove: () => client.remove(template, intentFor([])),
  };
}

export async function placedByPolicy(client, name, random) {
  const workload = newWorkload(client, name, random);
  const { template, placement, intent } = workload;
  const division = random.pick([make.evenly, {}]);
  let policies = 0;
  let policy;
  async function createPolicy() {
    policy = make.policy(`${name}-${++policies}`, template, { ...placement(), ...division });
    await client.create(policy, intent());
  }
  async function move() {
    workload.move();
    await client.edit(policy, { placement: placement() }, intent());
  }
  // The copies must stay while no policy holds the template.
  const replacePolicy = () => client.remove(policy).then(createPolicy);

  for (const create of random.shuffled([createPolicy, () => client.create(template)])) await create();
  return {
    changes: [workload.release, workload.scale, move, replacePolicy],
    remove: () => workload.remove().then(() => client.remove(policy)),
  };
}

export async function placedBySubmission(client, name, random) {
  const workload = newWorkload(client, name, random);
  const { template, placement, intent } = workload;
  const binding = make.bindingOf(template);
  function submit() {
    const [resource, { replicas }] = [make.referenceTo(template), template.spec];
    return client.submit(
      { ...binding, spec: { resource, replicas, placement: { ...placement(), ...make.evenly } } },
      intent(),
    );
  }
  const move = () => (workload.move(), submit());

  for (const create of random.shuffled([submit, () => client.create(template)])) await create();
  return {
    changes: [workload.release, () => workload.scale().then(submit), move],
    remove: () => workload.remove().then(() => client.remove(binding)),
  };
}
