import { STORED_KINDS } from '@flotilla/kinds';
import { joinTokenSecret } from '@flotilla/kinds/join-token';
import { SYSTEM_NAMESPACES } from '@flotilla/kinds/template';
import { keyOf } from '@flotilla/kube';
import { ensureNamespaces } from '@flotilla/kube-server';
import { kindsDefinedBy } from '@flotilla/kube/built-in';
import { admit, collectionOf } from '@flotilla/kube/kind';
import { SERVICES } from '@flotilla/runtime';
import { Objects, put, remove } from '@flotilla/store';
import * as make from '../support/objects.ts';
import { AgentProcess } from './agent.ts';
import { chanceFrom } from './chance.ts';
import { Database } from './database.ts';
import { Member } from './member.ts';
import { Network } from './network.ts';
import { Process } from './process.ts';
import { VirtualTime } from './time.ts';

export const CLUSTERS = ['a', 'b', 'c'];

const isNamed = (name) => (one) => one.kind === name;

/** Two replicas of each service, spread over two to six processes. */
function layoutFrom(chance) {
  return ['left', 'right'].flatMap((side) => {
    const groups = Array.from({ length: chance.between(1, 3) }, () => []);
    for (const service of SERVICES) chance.pick(groups).push(service);
    return groups.filter(({ length }) => length > 0).map((services) => [`${side}-${services.join('-')}`, services]);
  });
}

export const joiningOf = (name) => make.joining(name, { server: `https://${name}`, ca: '', token: name });

/** A store and three members, in which all time and chance come from the seed. Nothing runs yet. */
export function emptyWorld(seed) {
  const [time, chance] = [new VirtualTime(), chanceFrom(seed)];
  const database = new Database(time);
  const objects = new Objects(database, { clock: time, newUid: chance.uid });
  const objectIn = ({ value }) => value;
  const definedKinds = () =>
    world
      .list('CustomResourceDefinition')
      .flatMap(kindsDefinedBy)
      .map(({ kind }) => kind);
  const kindNamed = (name) => STORED_KINDS.find(isNamed(name)) ?? definedKinds().find(isNamed(name));
  const entriesOf = (kind) => database.contents.get(collectionOf(kindNamed(kind))) ?? new Map();

  const world = {
    time,
    chance,
    database,
    network: new Network(time, chance, chance.pick([30, 100, 1000])),
    members: CLUSTERS.map((name) => new Member(name, time, chance)),
    agents: [],
    load: {},
    objects,
    healsAt: 0,
    /** Notes that a fault lasts this long, and ends it then. */
    healAfter(milliseconds, heal) {
      world.healsAt = Math.max(world.healsAt, time.now() + milliseconds);
      if (heal) time.after(milliseconds, heal);
    },
    recoveryMs: {},
    story: [],
    violations: [],
    log: (event) => world.story.push(`${((time.now() - time.start) / 1000).toFixed(3).padStart(8)} ${event}`),
    fail(violation) {
      world.log(`VIOLATION: ${violation}`);
      world.violations.push(violation);
    },

    // Users and checks reach the store at once and without fail, so what was asked for is known at every instant.
    list: (kind) => [...entriesOf(kind).values()].map(objectIn),
    get({ kind, metadata }) {
      const entry = entriesOf(kind).get(keyOf(metadata));
      return entry && objectIn(entry);
    },
    async apply(object) {
      const [kind, stored] = [kindNamed(object.kind), world.get(object)];
      const { metadata, ...content } = admit(kind, object).object;
      return objects.write(
        put(kind, stored, { ...stored, ...content, metadata: { ...stored?.metadata, ...metadata } }),
      );
    },
    async remove(object, ...finalizers) {
      const stored = world.get(object);
      if (stored) await objects.write(remove(kindNamed(object.kind), stored, ...finalizers));
    },
  };
  return world;
}

/** Two replicas of an agent take the member over. It waits until one has joined. */
export async function putBehindAgents(world, name) {
  const [member, token] = [world.members.find((one) => one.name === name), `${name.repeat(6)}.0123456789abcdef`];
  await world.apply(joinTokenSecret(token, { cluster: name, usesLeft: 1, expiresAt: world.time.now() + 86_400_000 }));
  const agents = ['left', 'right'].map((side) => new AgentProcess(world, `${side}-agent-${name}`, member, token));
  world.agents.push(...agents);
  for (const agent of agents) agent.start();
  for (let waited = 0; !world.get(make.cluster(name)).status?.agent?.version; waited++) {
    if (waited === 100) return world.fail(`the agent of ${name} has not joined`);
    await world.time.pass(200);
  }
}

/** With the members joined, and the services running. In one run of three, some are Pull clusters. */
export async function worldFrom(seed) {
  const world = emptyWorld(seed);
  const { objects, chance } = world;

  await ensureNamespaces(objects, SYSTEM_NAMESPACES);
  for (const object of CLUSTERS.flatMap(joiningOf)) await world.apply(object);
  // Without a script, nothing depends on the interpreter.
  const script = make.customization('deployments', make.deployment(), { replicaRevision: 'sets the replicas' });
  if (seed % 2 === 0) await world.apply(script);
  world.processes = layoutFrom(chance).map(([name, services]) => new Process(world, name, services));
  for (const process of world.processes) process.start();
  for (const name of seed % 3 === 0 ? chance.some(CLUSTERS) : []) await putBehindAgents(world, name);
  return world;
}
