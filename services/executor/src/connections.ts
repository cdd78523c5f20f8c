import { changed, Channel, keysOf } from '@flotilla/controller';
import { deliveryController, Member, type MemberQuotas, ReportWindow, Surveyor } from '@flotilla/delivery';
import { isPull } from '@flotilla/kinds/cluster';
import type { Work } from '@flotilla/kinds/work';
import { conditionOf } from '@flotilla/kube';
import { type Endpoint, isSameAccess, type KubeClient, type SharedWatches } from '@flotilla/kube-client';
import type { Interpreter } from '@flotilla/rules';
import type { Manager, Ports } from '@flotilla/runtime';
import type { Caches } from './caches.ts';
import { deliveryContextOf, workSourceFor } from './delivery-ports.ts';

const TIDY_INTERVAL_MS = 2000;

export interface ConnectionOptions {
  readonly interpreter: Interpreter;
  readonly connect: (endpoint: Endpoint) => KubeClient;
  readonly watches?: SharedWatches;
}

interface Connection {
  readonly endpoint: Endpoint;
  readonly member: Member;
  readonly surveyor: Surveyor;
}

/** Also true of a cluster that has come or gone. */
const modeChanged = changed(isPull);

/** Whether the Work has changed since any executor last looked at it. */
export const isUnobserved = (work: Work): boolean =>
  conditionOf(work, 'Dispatching')?.observedGeneration !== work.metadata.generation;

/** The clusters that this replica is in touch with. Each has its own controller, so a slow one delays no other. */
export class Connections {
  /** With the name of the cluster. */
  readonly surveyChanges = new Channel<{ readonly key: string }>('surveys');
  /** Likewise. */
  readonly quotaChanges = new Channel<{ readonly key: string }>('quotas');
  readonly #open = new Map<string, Connection>();
  readonly #window: ReportWindow;

  constructor(
    private readonly ports: Ports<'clock' | 'tasks'>,
    private readonly manager: Manager,
    private readonly caches: Caches,
    private readonly options: ConnectionOptions,
  ) {
    const { sharding } = manager;
    this.#window = new ReportWindow(ports.clock);
    // At once, or deletions that a dead member has left hanging would go through when it came back.
    caches.clusters.subscribe((change) => modeChanged(change) && this.close(change.key));
    sharding.changes.subscribe(() => {
      for (const name of this.#open.keys()) if (sharding.hasGivenUp(name)) this.close(name);
    });
    ports.tasks.every(TIDY_INTERVAL_MS, () => {
      for (const [name, { member }] of this.#open) member.tidy((type) => caches.isTypeInUse(name, type));
    });
  }

  has(name: string): boolean {
    return this.#open.has(name);
  }

  quotasOf(name: string): MemberQuotas | undefined {
    return this.#open.get(name)?.surveyor.quotas;
  }

  /** Keeps the connection that there is, unless the endpoint has changed by more than a renewed token. */
  open(name: string, endpoint: Endpoint): Connection {
    const current = this.#open.get(name);
    if (current && isSameAccess(current.endpoint, endpoint)) {
      current.member.client.useToken(endpoint.token);
      return current;
    }
    this.close(name);

    const [{ clock, tasks }, client] = [this.ports, this.options.connect(endpoint)];
    const member = new Member(name, client, clock, tasks, {
      window: this.#window,
      works: this.caches.works,
      watches: this.options.watches?.on(name),
    });
    const connection = { endpoint, member, surveyor: new Surveyor(member) };
    connection.surveyor.changes.subscribe(() => this.surveyChanges.emit({ key: name }));
    connection.surveyor.quotas.changes.subscribe(() => this.quotaChanges.emit({ key: name }));
    this.#open.set(name, connection);
    this.#startDelivery(member);
    return connection;
  }

  close(name: string): void {
    this.#open.get(name)?.member.close();
    this.#open.delete(name);
  }

  #startDelivery(member: Member): void {
    const [{ interpreter }, { ruleChanges }] = [this.options, this.caches];
    const source = workSourceFor(member.name, this.caches);
    const delivery = deliveryController({ member, source, interpreter, ruleChanges });
    let heldSince: number | undefined;
    const controller = this.manager.add({
      ...delivery,
      shardOf: () => member.name,
      reconcile(key, context) {
        // Requests from an earlier holder or connection may still arrive, for any Work that there is by now.
        if (context.heldSince !== heldSince) member.doubts.note(source.works.values());
        heldSince = context.heldSince;
        return delivery.reconcile(key, deliveryContextOf(context));
      },
    });
    // What has changed while no one was connected goes ahead of the sweep.
    for (const key of keysOf(source.works.values().filter(isUnobserved))) controller.enqueue(key);
  }
}
