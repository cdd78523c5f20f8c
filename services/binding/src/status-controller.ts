import { hasCode } from '@flotilla/base';
import { unlessEmpty } from '@flotilla/base/json';
import {
  awaitsDecision,
  type Binding,
  bindingKindOf,
  isDivided,
  kindBoundBy,
  withTemplateOf,
} from '@flotilla/kinds/binding';
import { settingOf } from '@flotilla/kinds/placement';
import { bindingKeyOf, clusterOf, manifestsOf } from '@flotilla/kinds/work';
import {
  conditionOf,
  conditionsWith,
  identify,
  identityOf,
  isConditionTrue,
  isTerminating,
  keyOf,
  normalEvent,
  uidOf,
  warningEvent,
} from '@flotilla/kube';
import { onRuleChange } from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';
import { Controller, type Effect, type Ownership, type Runtime } from '@flotilla/runtime';
import { type Operation, put } from '@flotilla/store';
import { fullyApplied, reportsOf } from './aggregate.ts';
import type { Ledger } from './ledger.ts';
import { renderFaultOf } from './rendering.ts';
import { templateStatusOf } from './template-status.ts';

/** How long a new binding's first report waits for all of its clusters, so that it is one write and not five. */
const FIRST_REPORT_WAIT = 3000;

/** Reports the Works' state on their binding and on its template, in one write. */
export function reportStatus(runtime: Runtime, ownership: Ownership, ledger: Ledger, interpreter: Interpreter): void {
  const { templates, bindings, snapshots, clusters, works, worksByBinding, bindingsByTemplate } = ledger;
  const worksOf = ({ metadata }: Binding) => worksByBinding.get(keyOf(metadata)).filter((work) => !isTerminating(work));
  const isReady = (name: string) => isConditionTrue(clusters.get(name) ?? {}, 'Ready');

  /** Whether there is only to say, for the first time, that copies are on their way. */
  function isJustSettingOut(binding: Binding): boolean {
    if (conditionOf(binding, 'FullyApplied') || renderFaultOf(binding) || !ledger.templateOf(binding)) return false;
    const reported = worksOf(binding).flatMap((work) => (work.status ? clusterOf(work) : []));
    return ledger.targetsOf(binding).some((cluster) => isReady(cluster) && !reported.includes(cluster));
  }

  function bindingStatus(binding: Binding): Effect[] {
    const template = ledger.templateOf(binding);
    const isContested = (cluster: string) => {
      const carrier = template && ledger.carrierOf(cluster, template);
      return carrier !== undefined && !isTerminating(carrier) && bindingKeyOf(carrier) !== keyOf(binding.metadata);
    };
    const contested = ledger.targetsOf(binding).filter(isContested);
    const ours = worksOf(binding);
    const condition = fullyApplied(binding, { works: ours, hasTemplate: template !== undefined, contested });
    const status = {
      ...binding.status,
      aggregatedStatus: unlessEmpty(reportsOf(ours, isReady)),
      conditions: conditionsWith(binding, runtime.clock.now(), condition),
    };
    const isNewlyApplied = condition.status === 'True' && !isConditionTrue(binding, condition.type);
    const told = isNewlyApplied ? withTemplateOf(binding) : [];
    return [
      put(bindingKindOf(binding.metadata), binding, { ...binding, status }),
      ...told.map((about) =>
        normalEvent(about, 'AggregateStatusSucceed', 'Every cluster has reported its copy as applied'),
      ),
    ];
  }

  async function templateStatus(binding: Binding): Promise<Operation[]> {
    const identity = identityOf(binding.spec.resource);
    const [found, delivered] = [templates.find(identity), ledger.templateOf(binding)];
    if (!found?.kind.hasStatus || !delivered || uidOf(found.object) !== uidOf(delivered)) return [];
    // Submitted bindings can share a template. Each must come to the same status, or they would overwrite each other's.
    const sharing = bindingsByTemplate.get(identity);
    // Until the decision, there may be clusters still to come.
    if (sharing.some((one) => awaitsDecision(one) && worksOf(one).length === 0)) return [];
    const reports = reportsOf(sharing.flatMap(worksOf), isReady, sharing.flatMap(ledger.targetsOf));
    const leastReady = sharing.some((one) => settingOf(one, 'flotilla.dev/status') === 'LeastReady' && !isDivided(one));
    const status = await templateStatusOf(interpreter, found, reports, leastReady);
    return status ? [put(found.kind, found.object, { ...found.object, status })] : [];
  }

  const controller = new Controller(runtime, ownership, {
    name: 'status',
    keys: () => bindings.keys(),
    groupOf: (key) => kindBoundBy(bindings.get(key)),
    async reconcile(key, { commit, tell }) {
      const binding = bindings.get(key);
      // Until the first decision there is nothing to report, and a write would only race the scheduler's.
      if (!binding || isTerminating(binding) || (!binding.status && awaitsDecision(binding))) return 'done';
      const againAt = Date.parse(binding.status?.lastScheduledTime ?? '') + FIRST_REPORT_WAIT;
      if (runtime.clock.now() < againAt && isJustSettingOut(binding)) return { againAt };
      const aggregated = await templateStatus(binding).catch(async (error: unknown) => {
        if (!hasCode(error, 'Invalid')) throw error;
        for (const about of withTemplateOf(binding)) tell(warningEvent(about, 'AggregateStatusFailed', error.message));
        await commit(bindingStatus(binding));
        throw error;
      });
      await commit([...bindingStatus(binding), ...aggregated]);
      return 'done';
    },
  });

  const enqueueBindingsOf = (identity: string) => {
    for (const { metadata } of bindingsByTemplate.get(identity)) controller.enqueue(keyOf(metadata));
  };
  bindings.onChange(({ key, after }) => controller.hasJustWritten(key, after) || controller.enqueue(key));
  snapshots.onChange(({ key }) => controller.enqueue(key));
  works.onChange(({ object }) => {
    controller.enqueue(bindingKeyOf(object));
    manifestsOf(object).map(identify).forEach(enqueueBindingsOf);
  });
  // Not for a change of status alone, or a script that counts on from the last status would never stop.
  templates.all.onChange(({ object, before, after }) => {
    if (before?.metadata.generation !== after?.metadata.generation || !after?.status) {
      enqueueBindingsOf(identify(object));
    }
  });
  const enqueueAll = (some: Binding[]) => controller.enqueueAll(some.map(({ metadata }) => keyOf(metadata)));
  clusters.onChange(({ key, before, after }) => {
    if (!before || !after || isConditionTrue(before, 'Ready') === isConditionTrue(after, 'Ready')) return;
    controller.enqueueAll(works.values().flatMap((work) => (clusterOf(work) === key && bindingKeyOf(work)) || []));
  });
  onRuleChange(runtime.cache, (concerns) =>
    enqueueAll(bindings.values().filter(({ spec }) => concerns(spec.resource))),
  );
}
