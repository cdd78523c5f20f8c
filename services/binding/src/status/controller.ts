import { type Clock, hasCode } from '@flotilla/base';
import { changed, generationChanged, keysOf, notOwnWrite, watch } from '@flotilla/controller';
import { awaitsDecision, kindBoundBy, withTemplateOf } from '@flotilla/kinds/binding';
import type { Cluster } from '@flotilla/kinds/cluster';
import { bindingKeyOf, clusterOf, manifestsOf, type Work } from '@flotilla/kinds/work';
import { identify, isConditionTrue, isTerminating, type KubeObject, warningEvent } from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import { awaitsFirstReports, planBindingStatus, planTemplateStatus } from './plan.ts';

/** How long a new binding's first report waits for all of its clusters, so that it is one write and not five. */
const FIRST_REPORT_WAIT_MS = 3000;

/** A status takes time in proportion to its clusters, each of which reports by itself. */
const [UNDELAYED_CLUSTERS, DELAY_PER_CLUSTER_MS, MAX_DELAY_MS] = [10, 10, 2000];

const reportChanged = changed(({ status }: Work) => ({ ...status, accountedReplicas: undefined }));
const readinessChanged = changed((cluster: Cluster) => isConditionTrue(cluster, 'Ready'));

/** Reports the Works' state on their binding and on its template, in one write. */
export function statusController(caches: Caches, interpreter: Interpreter, clock: Clock): StoreController {
  const { templates, bindings, snapshots, clusters, works, ruleChanges } = caches;
  const bindingsOf = (template: KubeObject) => keysOf(caches.bindingsByTemplate.get(identify(template)));

  return {
    name: 'status',
    for: watch(bindings).when(notOwnWrite),
    watches: [
      watch(works)
        .when((change) => !change.isStatusOnly || reportChanged(change))
        .to(({ object }) => [bindingKeyOf(object), ...manifestsOf(object).flatMap(bindingsOf)]),
      watch(snapshots),
      // Not for a change of status alone, or a script that counts on from the last status would never stop.
      watch(templates.all)
        .when(({ object }) => templates.kindOf(object)?.hasStatus === true)
        .when((change) => generationChanged(change) || !change.after?.status)
        .to(({ object }) => bindingsOf(object)),
      watch(clusters)
        .when(readinessChanged)
        .toAll(({ key }) => works.values().flatMap((work) => (clusterOf(work) === key ? bindingKeyOf(work) : []))),
      watch(ruleChanges).toAll(({ concerns }) =>
        keysOf(bindings.values().filter(({ spec }) => concerns(spec.resource))),
      ),
    ],
    debounceMs(key) {
      const count = bindings.get(key)?.spec.clusters?.length ?? 0;
      return count > UNDELAYED_CLUSTERS ? Math.min(count * DELAY_PER_CLUSTER_MS, MAX_DELAY_MS) : 0;
    },
    groupOf: (key) => kindBoundBy(bindings.get(key)),
    async reconcile(key, { commit, recordEvent }) {
      const binding = bindings.get(key);
      // Until the first decision there is nothing to report, and a write would only race the scheduler's.
      if (!binding || isTerminating(binding) || (!binding.status && awaitsDecision(binding))) return 'done';
      const againAt = Date.parse(binding.status?.lastScheduledTime ?? '') + FIRST_REPORT_WAIT_MS;
      if (clock.now() < againAt && awaitsFirstReports(binding, caches)) return { againAt };

      const ofTemplate = await planTemplateStatus(binding, caches, interpreter, clock.now()).catch(
        async (error: unknown) => {
          if (!hasCode(error, 'Invalid')) throw error;
          for (const about of withTemplateOf(binding)) {
            recordEvent(warningEvent(about, 'AggregateStatusFailed', error.message));
          }
          await commit(planBindingStatus(binding, caches, clock.now()));
          throw error;
        },
      );
      await commit([...planBindingStatus(binding, caches, clock.now()), ...ofTemplate]);
      return 'done';
    },
  };
}
