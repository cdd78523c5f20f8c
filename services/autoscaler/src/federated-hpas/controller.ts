// The key is a namespace: its autoscalers have their pass together, and so share their requests to members.
import { rivalOf } from '@flotilla/assess';
import { FlotillaError, fnv1a, messageOf, retryingRaces, withTimeout } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import { generationChanged, watch } from '@flotilla/controller';
import { boundsOf, type FederatedHPA, targetIdentityOf, targetOf } from '@flotilla/kinds/federated-hpa';
import { generationOf, isConditionTrue, isTerminating, keyOf, uidOf } from '@flotilla/kube';
import type { MemberClients } from '@flotilla/members';
import type { Ports, ReconcileContext, StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import type { AutoscalerMetrics } from '../metrics.ts';
import { findScalable } from '../scale.ts';
import type { HpaSettings } from '../settings.ts';
import { type Observed, withoutAmbiguity } from './ambiguity.ts';
import { copiesOf } from './copies.ts';
import { ableToScale, scalingActive } from './decision/conditions.ts';
import { observe } from './observe.ts';
import { planAutoscaler } from './plan.ts';
import { PodWatches } from './pod-watches.ts';
import { openQueries, type Queries } from './queries.ts';

const MEMBER_TIMEOUT_MS = 5000;
/** A pass mostly waits, and those that wait for a slow member must not hold up the rest. */
const MAX_NAMESPACES_AT_ONCE = 1000;
/** So that autoscalers which are applied together share a pass. */
const DEBOUNCE_MS = 200;

/** Each namespace has its own moment in the period, which spreads the load and is the same on every replica. */
function nextPassOf(namespace: string, periodMs: number, now: number): number {
  const offset = fnv1a(namespace) % periodMs;
  return offset + (Math.floor((now - offset) / periodMs) + 1) * periodMs;
}

const isEdited = (autoscaler: FederatedHPA) => autoscaler.status?.observedGeneration !== generationOf(autoscaler);

export function federatedHpasController(
  ports: Ports<'cache' | 'clock' | 'log' | 'tasks'>,
  caches: Caches,
  { members, metrics }: { members: MemberClients; metrics: AutoscalerMetrics },
  settings: HpaSettings,
): StoreController {
  const { cache, clock, log } = ports;
  const { autoscalers, clusters, templates } = caches;
  const periodMs = settings.horizontalPodAutoscalerSyncPeriod;
  const byNamespace = autoscalers.indexBySpec((one) => (isTerminating(one) ? [] : [one.metadata.namespace]));
  const podWatches = new PodWatches(ports, members, 2 * (periodMs + MEMBER_TIMEOUT_MS));
  const dueTimes = new Map<string, number>();

  function readyCluster(name: string) {
    const cluster = clusters.get(name);
    if (cluster && isConditionTrue(cluster, 'Ready')) return cluster;
    throw new FlotillaError('ServiceUnavailable', cluster ? 'it is not Ready' : 'it has left the fleet');
  }
  const isReady = (name: string) => isConditionTrue(clusters.get(name) ?? {}, 'Ready');
  const readyClusters = () => clusters.keys().filter(isReady);

  async function observeTarget(autoscaler: FederatedHPA, queries: Queries): Promise<Observed['observed']> {
    const target = findScalable(templates, targetOf(autoscaler));
    if ('reason' in target) return ableToScale(false, target.reason, target.message);
    const binding = caches.bindingOf(target.template);
    const works = binding ? caches.worksByBinding.get(keyOf(binding.metadata)) : [];
    const placed = copiesOf(target, binding, works, boundsOf(autoscaler).min === 0, isReady);
    return 'reason' in placed ? placed : observe(autoscaler, placed, queries, readyClusters);
  }

  /** What goes wrong for one, such as a selector that an override has broken, must not stop its neighbours. */
  const observeOne = async (autoscaler: FederatedHPA, queries: Queries): Promise<Observed> => ({
    autoscaler,
    observed: await observeTarget(autoscaler, queries).catch((error: unknown) =>
      scalingActive(false, 'FailedComputeMetricsReplicas', `its copies could not be read: ${messageOf(error)}`),
    ),
  });

  /** A template's status changes often. After a lost race it decides again, and does not ask the members again. */
  const act = ({ autoscaler: asked, observed }: Observed, now: number, { commit, deadline }: ReconcileContext) =>
    retryingRaces(async (isFirst) => {
      if (!isFirst) await cache.sync(deadline.signal);
      const autoscaler = autoscalers.get(keyOf(asked.metadata));
      if (!autoscaler || uidOf(autoscaler) !== uidOf(asked) || generationOf(autoscaler) !== generationOf(asked)) return;
      const target = findScalable(templates, targetOf(autoscaler));
      const rival =
        'template' in target ? rivalOf(target.template, caches.scalersOf(targetIdentityOf(autoscaler))) : undefined;
      const { effects, change } = planAutoscaler({ autoscaler, target, rival, observed, settings, now });
      await commit(effects);
      metrics.passes.inc({ result: change > 0 ? 'up' : change < 0 ? 'down' : 'unchanged' });
    });

  return {
    name: 'federated-hpas',
    for: watch(autoscalers)
      .when(generationChanged)
      .to(({ object }) => object.metadata.namespace),
    concurrency: MAX_NAMESPACES_AT_ONCE,
    debounceMs: () => DEBOUNCE_MS,

    async reconcile(namespace, context) {
      const now = clock.now();
      const all = byNamespace.get(namespace).sort((a, b) => compareText(a.metadata.name, b.metadata.name));
      if (all.length === 0) {
        dueTimes.delete(namespace);
        return 'done';
      }
      const [dueAt, againAt] = [dueTimes.get(namespace) ?? now, nextPassOf(namespace, periodMs, now)];
      // Until the next period, only an edit is acted on.
      const isDue = (autoscaler: FederatedHPA) => dueAt !== againAt || isEdited(autoscaler);
      if (!all.some(isDue)) return { againAt };

      const observations = await withTimeout(clock, MEMBER_TIMEOUT_MS, context.deadline.signal, (signal) => {
        const queries = openQueries({ members, podWatches, readyCluster }, namespace, signal);
        return Promise.all(all.map((autoscaler) => observeOne(autoscaler, queries)));
      });
      // One that fails is tried again in the next pass. Backing off would make it and its neighbours miss that.
      const acting = withoutAmbiguity(observations)
        .filter(({ autoscaler }) => isDue(autoscaler))
        .map((one) =>
          act(one, now, context).catch((err: unknown) => {
            metrics.passes.inc({ result: 'error' });
            log.warn({ autoscaler: keyOf(one.autoscaler.metadata), err }, "an autoscaler's decision was not stored");
          }),
        );
      await Promise.all(acting);
      if (dueAt <= now && dueAt >= context.heldSince) metrics.passDelay.observe((clock.now() - dueAt) / 1000);
      dueTimes.set(namespace, againAt);
      return { againAt };
    },
  };
}
