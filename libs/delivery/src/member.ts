import { type Clock, Scope, type Tasks } from '@flotilla/base';
import { Channel, type Lister, type Urgency } from '@flotilla/controller';
import { executionNamespace } from '@flotilla/kinds/cluster';
import { manifestsOf, type ManifestStatus, Mark, type Work } from '@flotilla/kinds/work';
import {
  Compactor,
  isConditionTrue,
  type KubeObject,
  type ObjectType,
  parseKey,
  typeKeyOf,
  withMetadata,
} from '@flotilla/kube';
import type { Definition } from '@flotilla/kube/built-in';
import {
  Informer,
  type InformerSpec,
  type KubeClient,
  pathOf,
  type ResourceType,
  type ServerWatches,
  type Staleness,
} from '@flotilla/kube-client';
import { Autoscalers } from './cluster/autoscalers.ts';
import { Definitions } from './cluster/definitions.ts';
import { Followed } from './cluster/followed.ts';
import { References } from './cluster/references.ts';
import { ReportWindow } from './report-window.ts';
import { workKeyOf } from './work/copy.ts';
import { Doubts } from './work/doubts.ts';
import { RemovedRuns } from './work/removed-runs.ts';
import { Repairs } from './work/repairs.ts';
import { VerifiedCopies } from './work/verified.ts';

const isServedDefinition = (copy: KubeObject | undefined) =>
  copy?.kind === 'CustomResourceDefinition' && isConditionTrue(copy as Definition, 'Established');

export interface MemberOptions {
  readonly window?: Pick<ReportWindow, 'add'>;
  /** Only to save memory: a cached copy shares what it can with its manifest. */
  readonly works?: Pick<Lister<Work>, 'get'>;
  /** For credentials that have rights only there. */
  readonly namespaces?: readonly string[];
  /** Those of the other services in this process. */
  readonly watches?: ServerWatches;
}

/** The connection to one cluster, and the copies that are cached from it. It is replaced whole when the credentials change. */
export class Member {
  /** With the key of the Work whose copy has changed. */
  readonly copyChanges = new Channel<{ readonly key: string } & Urgency>('copies');
  /** With a kind whose cached copies have become stale, or are no longer. */
  readonly stalenessChanges = new Channel<ObjectType>('staleness');
  /** A CustomResourceDefinition that was delivered has come to be served, or is no longer. */
  readonly apiChanges = new Channel<object>('apis');
  readonly references: References;
  readonly autoscalers: Autoscalers;
  readonly definitions: Definitions;
  readonly repairs: Repairs;
  readonly removedRuns: RemovedRuns;
  readonly doubts: Doubts;
  readonly verified = new VerifiedCopies();
  /** By the uid of its Work: a report that has yet to be stored. What it says was written is not written again. */
  readonly unreported = new Map<string, readonly ManifestStatus[]>();
  /** The keys of the Works whose changes wait in the window, and whether each is bulk. */
  readonly #changed = new Map<string, boolean | undefined>();
  readonly #compactor = new Compactor();
  readonly #window: Pick<ReportWindow, 'add'>;
  readonly #scope: Scope;
  readonly #copies = new Map<string, { copies: Followed<KubeObject>; scope: Scope }>();

  constructor(
    readonly name: string,
    readonly client: KubeClient,
    readonly clock: Clock,
    private readonly tasks: Tasks,
    private readonly options: MemberOptions = {},
  ) {
    this.#window = options.window ?? new ReportWindow(clock);
    this.#scope = new Scope(tasks.signal);
    this.repairs = new Repairs(clock);
    this.removedRuns = new RemovedRuns(clock);
    this.doubts = new Doubts(clock);
    this.autoscalers = new Autoscalers(
      (type, spec) => this.followObjects(type, spec),
      (key) => this.noteChange(key, false),
    );
    this.definitions = new Definitions(client, clock, this.signal);
    this.references = new References(client, clock, ({ kind, ...name }) =>
      this.#copies.get(`v1/${kind}`)?.copies.has(name),
    );
    tasks.spawn(this.references.run(this.signal));
    this.signal.addEventListener('abort', () => tasks.spawn(client.close()));
  }

  get signal(): AbortSignal {
    return this.#scope.signal;
  }

  /** Has the Work looked at in a moment. A write says whether it was bulk, which then holds for the changes that it causes. */
  noteChange(key: string, isBulk?: boolean): void {
    const isWaiting = this.#changed.has(key);
    this.#changed.set(key, isBulk ?? this.#changed.get(key));
    if (isWaiting) return;
    this.#window.add(() => {
      const isBulk = this.#changed.get(key) ?? false;
      this.#changed.delete(key);
      // A report must not wait until the whole backlog has been written.
      this.copyChanges.emit({ key, isBulk, goesFirst: isBulk });
    });
  }

  /** Leaves the connections that there are, since a NAT or a load balancer may have forgotten them all. */
  reconnect(): void {
    this.tasks.spawn(this.client.reconnect());
  }

  close(): void {
    this.#scope.end();
  }

  follow<T>(spec: InformerSpec<T>, signal = this.signal): Informer<T> {
    const informer = new Informer(this.client, this.clock, spec, this.options.watches);
    this.tasks.spawn(informer.run(signal));
    return informer;
  }

  /** Whether the credentials have rights where this object goes. */
  covers({ metadata: { namespace = '' } }: KubeObject): boolean {
    return this.options.namespaces?.includes(namespace) ?? true;
  }

  /** Follows a kind wherever the credentials have rights. */
  followObjects<T>(type: ResourceType, spec: Omit<InformerSpec<T>, 'path'>, signal = this.signal): Followed<T> {
    const { namespaces = [undefined] } = this.options;
    return new Followed(
      new Map(
        namespaces.map((namespace) => [namespace, this.follow({ ...spec, path: pathOf(type, { namespace }) }, signal)]),
      ),
    );
  }

  /** The managed objects of a manifest's kind, by key, in its namespace at least. A kind is followed from when it is first asked for. */
  copiesOf(type: ResourceType, { kind, metadata }: KubeObject): Promise<ReadonlyMap<string, KubeObject>> {
    const key = typeKeyOf({ apiVersion: type.apiVersion, kind });
    const followed = this.#copies.get(key) ?? this.#followCopies(type, kind);
    this.#copies.set(key, followed);
    return followed.copies.read(metadata.namespace, followed.scope.signal);
  }

  /** Set while what `copiesOf` gives for this manifest cannot be trusted. */
  stalenessOf({ apiVersion, kind, metadata }: KubeObject): Staleness | undefined {
    return this.#copies.get(typeKeyOf({ apiVersion, kind }))?.copies.stalenessIn(metadata.namespace);
  }

  /** Lets go of what is no longer needed. `isInUse` is asked about each `apiVersion/Kind` that is being followed. */
  tidy(isInUse: (type: string) => boolean): void {
    this.repairs.forgetCalm();
    this.removedRuns.forgetOld();
    this.doubts.forgetOld();
    for (const [key, { scope }] of this.#copies) {
      if (isInUse(key)) continue;
      scope.end();
      this.#copies.delete(key);
    }
  }

  /** Anyone on the member can write a copy's marks, and name a Work of another cluster. */
  #workKeyOf(copy: KubeObject): string | undefined {
    const key = workKeyOf(copy);
    return key && parseKey(key).namespace === executionNamespace(this.name) ? key : undefined;
  }

  /** Nothing reads who owns a copy's status. */
  #compacted(copy: KubeObject, earlier: KubeObject | undefined): KubeObject {
    const key = earlier ? undefined : this.#workKeyOf(copy);
    const work = key ? this.options.works?.get(key) : undefined;
    const managedFields = copy.metadata.managedFields?.filter(({ subresource }) => subresource !== 'status');
    return this.#compactor.frozen(withMetadata(copy, { managedFields }), work ? manifestsOf(work)[0] : earlier);
  }

  #followCopies(type: ResourceType, kind: string) {
    const scope = new Scope(this.signal);
    const spec: Omit<InformerSpec<KubeObject>, 'path'> = {
      selectors: { labelSelector: `${Mark.managed}=true` },
      reduce: (copy, earlier) => this.#compacted(copy, earlier),
      onChange: (before, after, listed) => {
        if (before && !after) this.removedRuns.note(before, listed);
        if (!listed && isServedDefinition(before) !== isServedDefinition(after)) this.apiChanges.emit({});
        for (const key of new Set([before, after].map((copy) => copy && this.#workKeyOf(copy)))) {
          if (!key) continue;
          if (listed) this.copyChanges.emit({ key, isBulk: true });
          else this.noteChange(key);
        }
      },
      onStalenessChange: () => this.stalenessChanges.emit({ apiVersion: type.apiVersion, kind }),
    };
    return { scope, copies: this.followObjects(type, spec, scope.signal) };
  }
}
