import {
  awaitsDecision,
  type Binding,
  bindingKeyOf,
  bindingKindOf,
  conditionsWith,
  identify,
  identityOf,
  type Interpreter,
  isTerminating,
  hasCode,
  isConditionTrue,
  keyOf,
  notice,
  warning,
  withTemplateOf,
  manifestsOf,
  uidOf,
  unlessEmpty,
} from '@flotilla/model';
import { Controller, type Effect, type Inventory, type Ownership, type Runtime } from '@flotilla/runtime';
import { type Operation, put } from '@flotilla/store';
import { fullyApplied, reportsOf } from './aggregate.ts';
import type { Ledger } from './ledger.ts';

/** Reports the Works' state on their binding and on its template, in one write. */
export function reportStatus(
  runtime: Runtime,
  ownership: Ownership,
  ledger: Ledger,
  templates: Inventory,
  interpreter: Interpreter,
): void {
  const { bindings, snapshots, works, worksByBinding, bindingsByTemplate } = ledger;
  const worksOf = ({ metadata }: Binding) => worksByBinding.get(keyOf(metadata)).filter((work) => !isTerminating(work));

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
      aggregatedStatus: unlessEmpty(reportsOf(ours)),
      conditions: conditionsWith(binding, runtime.clock.now(), condition),
    };
    const isNewlyApplied = condition.status === 'True' && !isConditionTrue(binding, condition.type);
    const told = isNewlyApplied ? withTemplateOf(binding) : [];
    return [
      put(bindingKindOf(binding.metadata), binding, { ...binding, status }),
      ...told.map((about) => notice(about, 'AggregateStatusSucceed', 'Every cluster has reported its copy as applied')),
    ];
  }

  async function templateStatus(binding: Binding): Promise<Operation[]> {
    const identity = identityOf(binding.spec.resource);
    const [found, delivered] = [templates.find(identity), ledger.templateOf(binding)];
    if (!found?.kind.hasStatus || !delivered || uidOf(found.object) !== uidOf(delivered)) return [];
    // Submitted bindings can share a template. Each must come to the same status, or they would overwrite each other's.
    const reports = reportsOf(bindingsByTemplate.get(identity).flatMap(worksOf));
    // With no reports a template counts as observed, which is false while its first Works are on their way.
    if (reports.length === 0 && ledger.targetsOf(binding).length > 0) return [];
    const status = await interpreter.AggregateStatus(found.object, reports);
    return status ? [put(found.kind, found.object, { ...found.object, status })] : [];
  }

  const controller = new Controller(runtime, ownership, {
    name: 'status',
    keys: () => bindings.keys(),
    async reconcile(key, { commit, tell }) {
      const binding = bindings.get(key);
      // Until the first decision there is nothing to report, and a write would only race the scheduler's.
      if (!binding || isTerminating(binding) || (!binding.status && awaitsDecision(binding))) return 'done';
      const tellFailure = (error: unknown) => {
        if (!hasCode(error, 'Invalid')) throw error;
        for (const about of withTemplateOf(binding)) tell(warning(about, 'AggregateStatusFailed', error.message));
        return [];
      };
      await commit([...bindingStatus(binding), ...(await templateStatus(binding).catch(tellFailure))]);
      return 'done';
    },
  });

  const enqueueBindingsOf = (identity: string) => {
    for (const { metadata } of bindingsByTemplate.get(identity)) controller.enqueue(keyOf(metadata));
  };
  bindings.onChange(({ key }) => controller.enqueue(key));
  snapshots.onChange(({ key }) => controller.enqueue(key));
  works.onChange(({ object }) => {
    controller.enqueue(bindingKeyOf(object));
    manifestsOf(object).map(identify).forEach(enqueueBindingsOf);
  });
  templates.all.onChange(({ object }) => enqueueBindingsOf(identify(object)));
}
