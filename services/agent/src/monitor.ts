import { digestOf, Notifier, pause } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import {
  DEFAULT_PROBE_SETTINGS,
  type Examination,
  examineWith,
  hasUnaccountedReplicas,
  reportedReplicas,
  type Surveyor,
  unschedulableOf,
  withProbe,
  withSurvey,
} from '@flotilla/delivery';
import type { Cluster } from '@flotilla/kinds/cluster';
import { shareIn, type Work } from '@flotilla/kinds/work';
import { keyOf, uidOf } from '@flotilla/kube';
import { toJsonBytes, type wire } from '@flotilla/rpc/agent';
import type { Connection } from './connection.ts';
import type { Identity } from './identity.ts';
import type { Agent } from './ports.ts';
import type { QuotaReporter } from './quota-reporter.ts';
import type { Session } from './session.ts';
import { Collection } from './works/collection.ts';
import type { State } from './works/state.ts';

/** Thresholds are the control plane's. The agent delivers whenever its member answers. */
const AT_ONCE = { ...DEFAULT_PROBE_SETTINGS, clusterFailureThreshold: 0, clusterSuccessThreshold: 0 };
/** However often nodes change. It keeps within the gateway's limit on surveys. */
const MIN_INTERVAL_MS = 1000;

/** Probes and surveys the member. It tells delivery, and the control plane by heartbeats. */
export class Monitor {
  /** Has the one Cluster, as the agent sees it. */
  readonly clusters = new Collection<Cluster>('clusters');
  #last?: Examination;
  #sent?: { readonly session: Session; readonly surveyDigest: string };
  #renewing?: Session;
  #isDue = false;
  readonly #changed = new Notifier();

  constructor(
    private readonly agent: Agent,
    private readonly state: State,
    private readonly connection: Connection,
    private readonly identity: Identity,
    private readonly surveyor: Surveyor,
    private readonly quotas: QuotaReporter,
  ) {
    const wake = () => {
      this.#isDue = true;
      this.#changed.notify();
    };
    for (const source of [surveyor.changes, connection.sessions]) source.subscribe(wake);
    state.settingsChanges.subscribe(({ before, after }) => {
      // At once, since the Works that come with these settings are withdrawn differently from a cluster that is leaving.
      const held = this.clusters.get(agent.cluster);
      if (held) this.clusters.set(agent.cluster, { ...after.cluster, status: held.status });
      if (!jsonEqual(before?.cluster, after.cluster)) wake();
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    const { clock, tasks } = this.agent;
    tasks.spawn(this.#beatWhileSlow(signal));
    while (!signal.aborted) {
      const dueAt = clock.monotonic() + this.state.heartbeatIntervalMs;
      this.#isDue = false;
      await this.#examine(signal);
      await pause(clock, Math.min(MIN_INTERVAL_MS, this.state.heartbeatIntervalMs), signal);
      await this.#changed.pauseUntil(() => this.#isDue, clock, dueAt - clock.monotonic(), signal);
    }
  }

  async #examine(signal: AbortSignal): Promise<void> {
    const [{ state }, { clock, cluster: name }] = [this, this.agent];
    if (!state.settings) return;
    // Read before the summary is taken, so that the summary has all that they report.
    const unaccounted = state.works.values().filter((work) => hasUnaccountedReplicas(work) && state.isChecked(work));
    const examination = await examineWith(this.surveyor, state.settings.cluster, clock, this.state.heartbeatIntervalMs);
    signal.throwIfAborted();
    const { probe, survey, stuckPods } = (this.#last = examination);
    const probed = withProbe(
      { ...state.settings.cluster, status: this.clusters.get(name)?.status },
      probe,
      clock.now(),
      AT_ONCE,
    );
    this.clusters.set(name, survey ? withSurvey(probed, survey, clock.now()) : probed);

    for (const work of stuckPods ? state.works.values() : []) {
      if (shareIn(work) || work.status?.unschedulable) {
        this.#amend(work, { unschedulable: unschedulableOf(work, stuckPods ?? []) });
      }
    }
    // Not waited for, or a dead connection would stop the probes.
    this.agent.tasks.spawn(this.#report(survey?.capacity ? unaccounted : []));
  }

  /** Quotas go first, so that neither a new cluster's room nor a replica's arrival is known before they are. */
  async #report(measured: readonly Work[]): Promise<void> {
    const areQuotasStored = await this.quotas.flush();
    const reply = await this.#beat();
    for (const work of areQuotasStored && reply?.capacityStored ? measured : []) {
      this.#amend(work, { accountedReplicas: reportedReplicas(work) || undefined });
    }
  }

  #amend(earlier: Work, fields: Work['status']): void {
    const work = this.state.works.get(keyOf(earlier.metadata));
    const status = { ...work?.status, ...fields };
    if (work?.status && uidOf(work) === uidOf(earlier) && !jsonEqual(status, work.status)) {
      this.state.setStatus(work, status, true);
    }
  }

  /** The first survey of a large member can take longer than the grace period. Its probes pass for as long as it goes on. */
  async #beatWhileSlow(signal: AbortSignal): Promise<void> {
    for (let last = this.#last; !signal.aborted; last = this.#last) {
      await pause(this.agent.clock, 1.5 * this.state.heartbeatIntervalMs, signal);
      if (last === this.#last) await this.#beat();
    }
  }

  async #beat(): Promise<wire.Reply | undefined> {
    const [{ session }, probe, survey] = [this.connection, this.#last?.probe, this.#last?.survey];
    if (!session || session.hasEnded()) return undefined;
    const surveyDigest = survey && digestOf(survey);
    const isKnown = !surveyDigest || (this.#sent?.session === session && this.#sent.surveyDigest === surveyDigest);
    if (!isKnown) this.#sent = { session, surveyDigest };
    const heartbeat = { ...(probe ?? { result: 'healthy' }), survey: isKnown ? undefined : toJsonBytes(survey) };
    try {
      const reply = await session.ask({ heartbeat });
      if (reply.renewalDue) await this.#renew(session);
      return reply;
    } catch (err) {
      this.#sent = undefined;
      if (!session.hasEnded()) this.agent.log.warn({ err }, 'a heartbeat failed');
      return undefined;
    }
  }

  /** The next session uses the new certificate. */
  async #renew(session: Session): Promise<void> {
    if (this.#renewing === session) return;
    this.#renewing = session;
    const ask = async (renewal: string) => (await session.ask({ renewal })).certificates;
    await this.identity.renew(ask, session.signal).finally(() => (this.#renewing = undefined));
    this.agent.log.info('the certificate was renewed');
    session.end();
  }
}
