// The answers to an agent's requests.
import type { AgentIdentity } from '@flotilla/auth';
import { FlotillaError, retryingRaces, timestamp } from '@flotilla/base';
import { parseUntrustedJson, stringAt, unlessEmpty } from '@flotilla/base/json';
import { taintEvents } from '@flotilla/delivery';
import { Cluster, isResponding, type Survey } from '@flotilla/kinds/cluster';
import { isConditionTrue, typeKeyOf } from '@flotilla/kube';
import type { wire } from '@flotilla/rpc';
import { AGENT_LIMITS } from '@flotilla/rpc/agent';
import { put } from '@flotilla/store';
import { objectionTo } from '../admission.ts';
import type { Allowance } from '../allowance.ts';
import { isRenewalDue, issueCertificates } from '../certificates.ts';
import type { Gateway } from '../context.ts';
import type { Feed } from './feed.ts';
import { probeIn, surveyIn, withContact } from './heartbeat.ts';
import type { QuotaFeed } from './quota-feed.ts';
import { dropQuotas, quotaUpdatesIn, storeQuotas } from './quotas.ts';
import { storeReports } from './reports.ts';
import { webhooksFor } from './settings.ts';

export interface Peer {
  /** The session's. */
  readonly id: string;
  readonly agent: AgentIdentity;
  readonly hello: wire.Hello;
  readonly feed: Feed;
  readonly quotaFeed: QuotaFeed;
  readonly allowance: Allowance;
  readonly signal: AbortSignal;
}

export class Requests {
  #survey?: Survey;
  /** The version of the Cluster that was last found to show it. */
  #surveyed?: Cluster;
  #openQuestions = 0;

  constructor(
    private readonly gateway: Gateway,
    private readonly peer: Peer,
  ) {}

  async answer({ heartbeat, reports, quotas, question, renewal }: wire.SyncRequest): Promise<wire.Reply> {
    const [{ gateway }, { agent, allowance, feed, quotaFeed, signal }] = [this, this.peer];
    if (heartbeat) return this.#heartbeat(heartbeat);
    if (question) return this.#question(question);
    if (reports) {
      allowance.spend('reports', Math.max(reports.works?.length ?? 1, reports.events?.length ?? 1));
      await storeReports(gateway, feed, reports, signal);
      return {};
    }
    if (quotas) {
      allowance.spend('quota reports', quotas.namespaces?.length || 1);
      const updates = quotaUpdatesIn(quotas);
      quotaFeed.noteReported(updates);
      await storeQuotas(gateway, agent.cluster, updates, signal);
      return {};
    }
    if (renewal === undefined) throw new FlotillaError('BadRequest', 'this request is not known');
    allowance.spend('renewals');
    return { certificates: await issueCertificates(gateway, agent, renewal) };
  }

  async #heartbeat(heartbeat: wire.Heartbeat): Promise<wire.Reply> {
    const [{ gateway }, { id, agent, hello, allowance, signal }] = [this, this.peer];
    allowance.spend('heartbeats');
    gateway.leases.noteHeard(agent.cluster, id);
    if (!heartbeat.result) return {};
    if (heartbeat.survey?.length) {
      allowance.spend('surveys');
      this.#survey = surveyIn(heartbeat.survey);
      this.#surveyed = undefined;
    }
    if (!hello.reportsQuotas) await dropQuotas(gateway, agent.cluster, signal);
    const cluster = await retryingRaces((isFirst) => this.#recordContact(heartbeat, isFirst));
    return { capacityStored: isConditionTrue(cluster, 'CapacityKnown'), renewalDue: isRenewalDue(gateway, agent) };
  }

  async #recordContact(heartbeat: wire.Heartbeat, isFirst: boolean): Promise<Cluster> {
    const [{ ports, caches, leases, settings, recordEvent }, { id, agent, hello, signal }] = [this.gateway, this.peer];
    if (!isFirst) await ports.cache.sync(signal);
    const [cluster, probe, now] = [caches.clusters.get(agent.cluster), probeIn(heartbeat), ports.clock.now()];
    if (!cluster || objectionTo(agent, cluster, now)) {
      throw new FlotillaError('ServiceUnavailable', 'the session is ending');
    }
    // Or the executor could go by the old Lease, and undo this.
    if (!isResponding(cluster) && probe.result === 'healthy') await leases.claim(cluster, id, signal);
    const contact = {
      probe,
      survey: cluster === this.#surveyed ? undefined : this.#survey,
      agent: {
        version: hello.version ?? '',
        expirationTime: timestamp(agent.expiresAt),
        authority: agent.issuer,
        namespaces: unlessEmpty(hello.namespaces),
      },
    };
    const updated = withContact(cluster, contact, now, settings);
    if (updated === cluster) return (this.#surveyed = cluster);
    // The whole Cluster is written, however little was sent.
    if (!heartbeat.survey?.length) this.peer.allowance.spend('surveys');
    await ports.cache.reached(
      (await ports.objects.commit([put(Cluster, cluster, updated)], { author: { service: 'gateway' } })) ?? 0,
      signal,
    );
    taintEvents(cluster, updated).forEach(recordEvent);
    return updated;
  }

  /** Only about a kind of its own that has a webhook. It runs scripts itself. */
  async #question(question: wire.Question): Promise<wire.Reply> {
    const [{ gateway }, { allowance, feed, signal }] = [this, this.peer];
    allowance.spend('questions');
    const object = parseUntrustedJson(question.object?.toString() ?? '');
    if (question.argument?.length) parseUntrustedJson(question.argument.toString());
    const [apiVersion = '', kind = ''] = [stringAt(object, 'apiVersion'), stringAt(object, 'kind')];
    const type = feed.types.get(typeKeyOf({ apiVersion, kind }));
    if (!type || webhooksFor(gateway, type).length === 0) {
      throw new FlotillaError(
        'Forbidden',
        "only a kind that is in the cluster's Works, and has a webhook, is interpreted",
      );
    }
    if (this.#openQuestions === AGENT_LIMITS.questionsAtOnce) {
      throw new FlotillaError('TooManyRequests', `${AGENT_LIMITS.questionsAtOnce} questions are open`);
    }
    this.#openQuestions++;
    const request = { questions: [question], leastRevision: gateway.ports.cache.revision };
    const { answers } = await gateway.interpret(request, signal).finally(() => this.#openQuestions--);
    return { answer: answers?.[0] };
  }
}
