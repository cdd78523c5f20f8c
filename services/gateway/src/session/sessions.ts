import type { AgentIdentity } from '@flotilla/auth';
import { FlotillaError, unlessAborted } from '@flotilla/base';
import { dnsLabel } from '@flotilla/kube/schema';
import { type Call, type StreamHandler, Sync, type wire } from '@flotilla/rpc';
import { checkVersion, objectionTo } from '../admission.ts';
import { Allowance } from '../allowance.ts';
import type { Gateway } from '../context.ts';
import { sessionIn } from '../leases.ts';
import { Session } from './session.ts';

const MAX_NAMESPACES = 1000;
/** Certificates expire, and connections die, with no change in the store. */
const REVIEW_INTERVAL_MS = 10_000;

const superseded = { refusal: new FlotillaError('Conflict', 'another session of this cluster has begun') };

function checkedHello({ hello }: wire.SyncRequest, ownVersion: string): wire.Hello {
  if (!hello) throw new FlotillaError('BadRequest', 'a session begins with a hello');
  checkVersion(hello.version ?? '', ownVersion);
  const { namespaces = [] } = hello;
  if (namespaces.length > MAX_NAMESPACES || namespaces.some((name) => dnsLabel(name) !== undefined)) {
    throw new FlotillaError('Invalid', `namespaces: must be up to ${MAX_NAMESPACES} names of namespaces`);
  }
  return hello;
}

/** The sessions of this replica. A cluster has one in the whole control plane: the one that its Lease names. */
export class Sessions {
  readonly #byCluster = new Map<string, Session>();
  readonly #allowances = new Map<string, Map<string, Allowance>>();

  constructor(private readonly gateway: Gateway) {
    const { caches, ports } = gateway;
    caches.clusters.subscribe(({ key, after, listed }) => {
      // A list that lacks it may be of a store that was emptied or restored.
      if (!after && !listed) this.get(key)?.end({ dismissal: `cluster "${key}" has left the fleet` });
      if (!after) this.#allowances.delete(key);
      this.get(key)?.review();
    });
    caches.leases.subscribe(({ object, before, after }) => {
      const session = this.get(object.metadata.name);
      if (session && sessionIn(before) === session.id && sessionIn(after) !== session.id) session.end(superseded);
    });
    ports.tasks.every(REVIEW_INTERVAL_MS, () => this.#byCluster.forEach((session) => session.review()));
  }

  get size(): number {
    return this.#byCluster.size;
  }

  get(cluster: string): Session | undefined {
    return this.#byCluster.get(cluster);
  }

  readonly serve: StreamHandler<wire.SyncRequest, wire.SyncResponse> = (requests, call) =>
    this.#serve(requests[Symbol.asyncIterator](), call);

  async *#serve(requests: AsyncIterator<wire.SyncRequest>, { caller, signal, closed }: Call) {
    const agent = caller.agent as AgentIdentity;
    const { ports, caches, leases, version } = this.gateway;
    const allowance = this.#allowanceOf(agent);
    allowance.openSession(closed);
    // The agent may come from a replica that knew more, and must not be sent older Works.
    await ports.cache.sync(signal);
    const cluster = caches.clusters.get(agent.cluster);
    const objection = objectionTo(agent, cluster, ports.clock.now());
    if (objection && 'refusal' in objection) throw objection.refusal;
    if (objection || !cluster) {
      yield { ...objection };
      return;
    }

    const session = new Session(this.gateway, agent, allowance, signal);
    this.get(agent.cluster)?.end(superseded);
    this.#byCluster.set(agent.cluster, session);
    try {
      const first = ((await unlessAborted(requests.next(), session.signal))?.value ?? {}) as wire.SyncRequest;
      allowance.spend('bytes', Sync.requestSerialize(first).length);
      const hello = checkedHello(first, version);
      await leases.claim(cluster, session.id, signal);
      if (sessionIn(leases.of(agent.cluster)) !== session.id) session.end(superseded);
      yield* session.run(hello, { [Symbol.asyncIterator]: () => requests });
    } finally {
      if (this.get(agent.cluster) === session) this.#byCluster.delete(agent.cluster);
    }
  }

  /** By enrollment, so that an agent that was replaced cannot use up its successor's. */
  #allowanceOf({ cluster, enrollment }: AgentIdentity): Allowance {
    const allowances = this.#allowances.get(cluster) ?? new Map<string, Allowance>();
    const allowance = allowances.get(enrollment) ?? new Allowance(this.gateway.ports.clock);
    this.#allowances.set(cluster, allowances.set(enrollment, allowance));
    return allowance;
  }
}
