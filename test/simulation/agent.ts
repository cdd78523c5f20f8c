// The real agent, wired to the simulated world. Keys and certificates are plain text, since real ones take a thread.
import { credentialsInSecret, runAgent } from '@flotilla/agent';
import { FlotillaError, Scope, unlessAborted } from '@flotilla/base';
import { offlineRulesFor } from '@flotilla/interpreter/offline';
import { AGENT_NAMESPACE } from '@flotilla/kinds/cluster';
import { Enroll, Sync } from '@flotilla/rpc';
import { Registry } from 'prom-client';
import { Killable, VERSION } from './process.ts';
import { scriptPool } from './scripts.ts';

const TIMEOUT_MS = 20_000;

async function* encoded(messages, serialize, deserialize, check) {
  for await (const message of messages) {
    check();
    yield deserialize(serialize(message));
  }
}

/** A connection to whichever gateway a load balancer picks. */
function link(world, agent, clock, { cert }) {
  const { network, chance, processes } = world;
  const {
    name: to,
    clock: remote,
    offers,
  } = chance.pick(processes.filter(({ services }) => services.includes('gateway')));
  function check() {
    if (agent.isCutOff() || remote.isDead || clock.isDead) {
      throw new FlotillaError('ServiceUnavailable', 'the connection broke');
    }
  }
  async function arrive({ path }, token, signal) {
    check();
    await new Promise((resolve) => remote.deliver(resolve));
    if (!offers.has(path)) throw new FlotillaError('ServiceUnavailable', 'the gateway is starting');
    const { handler, authenticate } = offers.get(path);
    const caller = await authenticate({ header: () => [`Bearer ${token}`], certificate: cert });
    return (input) => handler(input, { caller, signal });
  }
  return {
    enroll: (token, request, signal) =>
      network.call(clock, async () => (await arrive(Enroll, token, signal))(request), {
        to,
        timeout: TIMEOUT_MS,
        signal,
      }),
    async *sync(requests, signal) {
      const [scope, served] = [new Scope(signal), new Scope()];
      // The gateway may never hear that the agent has hung up.
      scope.signal.addEventListener('abort', () => network.send(agent.name, to, () => remote.deliver(served.end)));
      // The agent hears of a broken connection when it next writes.
      const checkOrEnd = () => (agent.isCutOff() || remote.isDead ? scope.end() : undefined);
      try {
        const serve = await network.call(clock, () => arrive(Sync, '', served.signal), {
          to,
          timeout: TIMEOUT_MS,
          signal,
        });
        const up = network.stream(
          remote,
          encoded(requests, Sync.requestSerialize, Sync.requestDeserialize, checkOrEnd),
          { from: agent.name },
        );
        const down = network.stream(
          clock,
          encoded(serve(up), Sync.responseSerialize, Sync.responseDeserialize, check),
          { from: to },
        );
        for (let next; !(next = await unlessAborted(down.next(), scope.signal))?.done;) {
          if (!next) throw new FlotillaError('ServiceUnavailable', 'the connection broke');
          yield next.value;
        }
      } finally {
        scope.end();
      }
    },
    close: () => undefined,
  };
}

export class AgentProcess extends Killable {
  constructor(
    world,
    name,
    readonly member,
    private readonly token,
  ) {
    super(world, name);
  }

  isCutOff() {
    return this.member.isCutOff;
  }

  /** Any replica may write in the agents' own namespace, where the Lease is, and may create that. */
  #checkLeads(method, url) {
    const holder = this.member.list('leases')[0]?.spec.holderIdentity;
    if (
      method === 'GET' ||
      holder === this.name ||
      url.includes(`/${AGENT_NAMESPACE}/`) ||
      url.endsWith('/namespaces')
    ) {
      return;
    }
    this.world.fail(`a stale holder wrote to a member: ${this.name} sent ${method} ${url} while ${holder} led`);
  }

  run(clock, log, tasks) {
    const { world, member, token, name } = this;
    const { chance, network } = world;
    const ports = {
      clock,
      log,
      tasks,
      newUid: chance.uid,
      registry: new Registry(),
      connect: () => member.connect(network, clock, (method, url) => this.#checkLeads(method, url)),
      link: (access) => link(world, this, clock, access),
      credentialsIn: (client) => credentialsInSecret(client, AGENT_NAMESPACE, member.name),
      newKeyPair: () => ({ privateKey: 'private', publicKey: chance.uid() }),
      rulesFor: (type, customizations) =>
        offlineRulesFor(type, customizations, { pool: scriptPool, clock, signal: tasks.signal }),
    };
    const bootstrap = { gateway: 'gateway', ca: '', token };
    return runAgent(ports, {
      cluster: member.name,
      bootstrap,
      version: VERSION,
      namespace: AGENT_NAMESPACE,
      instance: name,
    });
  }
}
