// The real services, wired as `flotilla serve` wires them, but to the simulated world.
import { startApiControllers } from '@flotilla/api';
import { DEFAULT_HPA_SETTINGS, DEFAULT_MEMBER_AUTOSCALER_SETTINGS, startAutoscaler } from '@flotilla/autoscaler';
import { FlotillaError, Tasks } from '@flotilla/base';
import { startBinding } from '@flotilla/binding';
import { startDetector } from '@flotilla/detector';
import { startExecutor } from '@flotilla/executor';
import { DEFAULT_GATEWAY_SETTINGS, startGateway } from '@flotilla/gateway';
import { startInterpreter } from '@flotilla/interpreter';
import { SharedWatches } from '@flotilla/kube-client';
import { memberWatches } from '@flotilla/members';
import { startNetwork } from '@flotilla/network';
import { InProcessRpc, openInterpreter } from '@flotilla/rpc';
import { createLogger, PARTITIONS, roundRobin } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { DEFAULT_MOVE_SETTINGS, startScheduler } from '@flotilla/scheduler';
import { startSearch } from '@flotilla/search';
import { TOKEN_ISSUER } from '../support/token-issuer.ts';
import { leaseOn } from './leases.ts';
import { memberReaders } from './load.ts';
import { scriptPool } from './scripts.ts';
import { ProcessClock } from './time.ts';

const RPC_TIMEOUT_MS = 8000;
const RESTART_DELAY_MS = 1000;
// Short, so that a run gets past them.
const SETTINGS = {
  ...DEFAULT_MOVE_SETTINGS,
  ...DEFAULT_GATEWAY_SETTINGS,
  ...DEFAULT_MEMBER_AUTOSCALER_SETTINGS,
  ...DEFAULT_HPA_SETTINGS,
  horizontalPodAutoscalerSyncPeriod: 5000,
  horizontalPodAutoscalerDownscaleStabilization: 30_000,
  gracefulEvictionTimeout: 20_000,
  clusterStatusUpdateFrequency: 5000,
  clusterFailureThreshold: 10_000,
  clusterSuccessThreshold: 10_000,
};

export const VERSION = '1.0.0';
const GATEWAY = {
  version: VERSION,
  publicAddress: 'gateway',
  audit: () => undefined,
  authority: {
    certificate: 'authority',
    previous: [],
    checkKey: () => undefined,
    issue: async (identity) => JSON.stringify(identity),
    identify: JSON.parse,
  },
};

/** What would end a real process is a finding here. */
class WatchedTasks extends Tasks {
  constructor(
    clock,
    private readonly log,
  ) {
    super(clock);
  }

  spawn(task) {
    super.spawn(task.catch((err) => err?.name === 'AbortError' || this.log.error({ err }, 'a task failed')));
  }
}

/** Passes each controller through `adapt` on its way to the loop, with its service's name and options. */
function adaptControllers({ controllers }, adapt) {
  const start = controllers.start.bind(controllers);
  controllers.start = async (...service) => {
    const manager = await start(...service);
    const add = manager.add.bind(manager);
    return Object.assign(manager, { add: (spec) => add(adapt(spec, ...service)) });
  };
}

/** What a reconcile commits may be stored only while its process holds the lease, as it has since the reconcile began. */
const checkingLeases =
  ({ database, time, fail }, name, store) =>
  (spec, service, { partitions }) => ({
    ...spec,
    reconcile(key, context) {
      const beganAt = time.now();
      function onStored([{ collection, key: written }]) {
        const lease = leaseOn(spec.shardOf?.(key) ?? key, service, partitions);
        if (database.leases.hasHeld(store, lease, beganAt)) return;
        fail(`a stale holder wrote to the store: ${name} wrote ${collection} ${written} without ${lease}`);
      }
      function commit(effects) {
        store.onStored = onStored;
        const committing = context.commit(effects);
        store.onStored = undefined;
        return committing;
      }
      return spec.reconcile(key, { ...context, commit });
    },
  });

/** A subclass has `run`, which starts it. */
export class Killable {
  /** How far its machine's wall clock is ahead. */
  clockOffsetMs = 0;

  constructor(
    readonly world,
    readonly name,
  ) {}

  start() {
    const clock = (this.clock = new ProcessClock(this.world.time, this));
    const log = createLogger('error', { write: (line) => this.world.fail(`${this.name} logged ${line}`) });
    this.run(clock, log, new WatchedTasks(clock, log)).catch((error) => {
      if (!(error instanceof FlotillaError)) this.world.fail(`${this.name} did not start: ${error.stack}`);
      this.kill(RESTART_DELAY_MS);
    });
  }

  /** What it has sent may still arrive. */
  kill(downFor) {
    if (this.clock.isDead) return;
    this.clock.isDead = true;
    this.world.time.after(downFor, () => this.start());
  }

  pause(milliseconds) {
    const { clock } = this;
    clock.pause();
    this.world.time.after(milliseconds, () => clock.resume());
  }
}

export class Process extends Killable {
  constructor(
    world,
    name,
    readonly services,
  ) {
    super(world, name);
  }

  sweep() {
    for (const controller of this.runtime.controllers.all) controller.sweep();
  }

  async run(clock, log, tasks) {
    const { chance, network, database, members, processes, adapt } = this.world;
    const store = database.connect(network, clock);
    const offers = (this.offers = new Map());
    const offer = ({ path }, handler, authenticate) => offers.set(path, { handler, authenticate });
    const runtime = (this.runtime = new Runtime(
      store,
      { clock, newUid: chance.uid },
      log,
      { instance: this.name },
      tasks,
    ));
    adaptControllers(runtime, checkingLeases(this.world, this.name, store));
    if (adapt) adaptControllers(runtime, adapt);
    const host = (this.handlers = new InProcessRpc()).host(this.name);
    const rpc = {
      call: (address, method, request, options) =>
        network.call(clock, () => processes.find(({ name }) => name === address).#answer(method, request, options), {
          to: address,
          timeout: RPC_TIMEOUT_MS,
          signal: options.signal,
        }),
    };
    const interpreter = openInterpreter(
      runtime,
      rpc,
      roundRobin('interpreter', () => runtime.controllers.leases),
    );
    const connect = ({ server }) => {
      const member = members.find(({ name }) => server === `https://${name}`);
      return member.connect(network, clock, (method, url) => {
        if (method === 'GET') return this.onRead?.(url);
        if (database.leases.mayHold(store, leaseOn(member.name, 'executor', PARTITIONS))) return;
        this.world.fail(`a stale holder wrote to a member: ${this.name} sent ${member.name} ${method} ${url}`);
      });
    };
    const watches = new SharedWatches();
    const follow = memberWatches(runtime, (name) => connect({ server: `https://${name}` }), watches);
    const starts = {
      api: () => startApiControllers(runtime, TOKEN_ISSUER),
      interpreter: () => startInterpreter(runtime, host, scriptPool),
      scheduler: () => startScheduler(runtime, host, rpc, SETTINGS),
      detector: () => startDetector(runtime, host, interpreter),
      binding: () => startBinding(runtime, host, () => interpreter),
      executor: () => startExecutor(runtime, { interpreter, connect, watches }, SETTINGS),
      autoscaler: () => startAutoscaler(runtime, memberReaders(this.world, clock), SETTINGS),
      network: () => startNetwork(runtime, follow),
      search: () => startSearch(runtime, host, rpc, follow),
      gateway: () =>
        startGateway(runtime, { address: this.name, handle: offer, handleStream: offer }, GATEWAY, SETTINGS),
    };
    for (const service of this.services) await starts[service]();
  }

  async #answer(method, request, options) {
    const { clock, handlers, name } = this;
    if (clock.isDead) throw new FlotillaError('ServiceUnavailable', `${name} is not running`);
    await new Promise((resolve) => clock.deliver(resolve));
    return handlers.call(name, method, request, options);
  }
}
