import { isDeepStrictEqual } from 'node:util';
import type { AgentIdentity } from '@flotilla/auth';
import { FlotillaError, Notifier, pause, Scope } from '@flotilla/base';
import { executionNamespace } from '@flotilla/kinds/cluster';
import { Sync, type wire } from '@flotilla/rpc';
import { Outbox } from '@flotilla/rpc/agent';
import { type Objection, objectionTo } from '../admission.ts';
import type { Allowance } from '../allowance.ts';
import type { Gateway } from '../context.ts';
import { Feed } from './feed.ts';
import { QuotaFeed } from './quota-feed.ts';
import { Requests } from './requests.ts';
import { settingsFor } from './settings.ts';

/** Nothing more is read for this long after a refusal, so a flood costs its sender and not the gateway. */
const PAUSE_AFTER_REFUSAL_MS = 1000;

/** One agent's stream: changes go down it, and requests come up it. */
export class Session {
  readonly id: string;
  readonly #scope: Scope;
  readonly #outbox: Outbox<wire.SyncResponse>;
  readonly #changed = new Notifier();
  #areSettingsDue = true;
  #heardAt: number;
  #failure?: Error;

  constructor(
    private readonly gateway: Gateway,
    readonly agent: AgentIdentity,
    private readonly allowance: Allowance,
    parent: AbortSignal,
  ) {
    this.id = gateway.ports.newUid();
    this.#heardAt = gateway.ports.clock.monotonic();
    this.#scope = new Scope(parent);
    this.#outbox = new Outbox(this.signal);
  }

  get signal(): AbortSignal {
    return this.#scope.signal;
  }

  askForTunnel(id: string): void {
    this.#outbox.send({ tunnel: id });
  }

  end(objection: Objection): void {
    if (this.#scope.ended()) return;
    if ('dismissal' in objection) this.#outbox.send(objection);
    else this.#failure = objection.refusal;
    this.#scope.end();
  }

  /** Ends it unless the agent may still have it. */
  review(): void {
    const { caches, ports, settings } = this.gateway;
    const objection = objectionTo(this.agent, caches.clusters.get(this.agent.cluster), ports.clock.now());
    if (objection) this.end(objection);
    const silentMs = ports.clock.monotonic() - this.#heardAt;
    if (silentMs > settings.clusterMonitorGracePeriod + 3 * settings.clusterStatusUpdateFrequency) {
      this.end({ refusal: new FlotillaError('ServiceUnavailable', 'the agent has been silent for too long') });
    }
    this.#areSettingsDue = true;
    this.#changed.notify();
  }

  async *run(hello: wire.Hello, requests: AsyncIterable<wire.SyncRequest>): AsyncIterable<wire.SyncResponse> {
    const { caches, ports } = this.gateway;
    const { id, agent, allowance, signal } = this;
    try {
      if (!signal.aborted) {
        const works = caches.worksOn(agent.cluster);
        const feed = new Feed(works, executionNamespace(agent.cluster), hello.digests ?? {});
        works.subscribe(({ object, isBulk = false, listed }) => {
          feed.noteChange(object.metadata.name, isBulk || listed);
          this.#changed.notify();
        }, signal);
        const quotaFeed = new QuotaFeed(caches, agent.cluster);
        if (hello.reportsQuotas) quotaFeed.follow(() => this.#changed.notify(), signal);
        caches.ruleChanges.subscribe(() => this.review(), signal);
        const answers = new Requests(this.gateway, { id, agent, hello, feed, quotaFeed, allowance, signal });
        for (const task of [this.#send(feed, quotaFeed), this.#receive(requests, answers)]) {
          ports.tasks.spawn(this.#endingWith(task));
        }
      }
      yield* this.#outbox;
    } finally {
      this.#scope.end();
    }
    if (this.#failure) throw this.#failure;
  }

  async #endingWith(task: Promise<void>): Promise<void> {
    await task.catch((error: unknown) => (this.#failure ??= this.#scope.ended() ? undefined : (error as Error)));
    this.#scope.end();
  }

  async #send(feed: Feed, quotaFeed: QuotaFeed): Promise<void> {
    const [{ gateway, signal }, { caches, ports, metrics }] = [this, this.gateway];
    let sent: { readonly settings?: wire.Settings; readonly complete?: boolean } = {};
    for (;;) {
      await this.#changed.until(() => feed.hasMore || this.#areSettingsDue || quotaFeed.isDue, signal);
      await ports.cache.reached(0, signal);
      // An agent must not act on a Work that a failover could take back. If this fails, it connects again.
      const confirm = feed.hasMore ? ports.objects.store.beginRead?.() : undefined;
      if (confirm) await ports.cache.sync(signal);
      const [cluster, typesBefore] = [caches.clusters.get(this.agent.cluster), feed.types.size];
      const { works, absent } = feed.take();
      const isDue = this.#areSettingsDue || feed.types.size > typesBefore;
      this.#areSettingsDue = false;
      const settings = isDue && cluster ? settingsFor(gateway, cluster, [...feed.types.values()]) : sent.settings;
      const [isNew, complete] = [!isDeepStrictEqual(settings, sent.settings), sent.complete === true || !feed.hasMore];
      const storedQuotas = quotaFeed.take();
      if (confirm) await confirm();
      if (isNew || storedQuotas || works.length + absent.length > 0 || complete !== sent.complete) {
        metrics.worksSent.inc(works.filter(({ work }) => work).length);
        this.#outbox.send({
          changes: { settings: isNew ? settings : undefined, works, absent, complete, storedQuotas },
        });
      }
      sent = { settings, complete };
      await this.#outbox.drained();
    }
  }

  async #receive(requests: AsyncIterable<wire.SyncRequest>, answers: Requests): Promise<void> {
    const { clock, tasks } = this.gateway.ports;
    let pausedUntil = 0;
    const answer = async (request: wire.SyncRequest) => {
      const reply = await this.#replyTo(request, answers);
      if (reply.errorCode) pausedUntil = clock.monotonic() + PAUSE_AFTER_REFUSAL_MS;
      this.#outbox.send({ reply: { id: request.id, ...reply } });
      this.#changed.notify();
    };
    for await (const request of requests) {
      this.signal.throwIfAborted();
      this.#heardAt = clock.monotonic();
      // A webhook can be slow. All else is answered in order.
      if (request.question) tasks.spawn(answer(request));
      else await answer(request);
      await this.#outbox.drained();
      if (pausedUntil > clock.monotonic()) await pause(clock, pausedUntil - clock.monotonic(), this.signal);
    }
  }

  async #replyTo(request: wire.SyncRequest, answers: Requests): Promise<wire.Reply> {
    const [{ metrics, ports }, { cluster }] = [this.gateway, this.agent];
    try {
      this.allowance.spend('bytes', Sync.requestSerialize(request).length);
      return await answers.answer(request);
    } catch (err) {
      if (this.#scope.ended()) return {};
      if (!(err instanceof FlotillaError)) {
        ports.log.error({ cluster, err }, "cannot answer an agent's request");
        return { errorCode: 'InternalError', error: 'internal error: see the log of the gateway' };
      }
      if (!['ServiceUnavailable', 'OutcomeUnknown'].includes(err.code)) {
        metrics.refusals.inc({ cluster, reason: err.code });
      }
      return { errorCode: err.code, error: err.message };
    }
  }
}
