// What is written, and told, once a binding has been rendered for each of its clusters.
import type { FlotillaError } from '@flotilla/base';
import { jsonEqual, unlessEmpty } from '@flotilla/base/json';
import { type Binding, bindingKindOf, withTemplateOf } from '@flotilla/kinds/binding';
import { overridesAppliedTo, Work } from '@flotilla/kinds/work';
import {
  conditionOf,
  conditionsWith,
  generationOf,
  keyOf,
  type KubeEvent,
  normalEvent,
  warningEvent,
} from '@flotilla/kube';
import type { Effect } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import { OverrideFailed } from './overrides/apply.ts';

/** A binding has this condition only while it is false. */
const RENDERED = 'Rendered';

export interface Rendering {
  readonly cluster: string;
  readonly stored?: Work;
  /** Absent if none can be made: rendering has failed, or an earlier copy is still being removed. */
  readonly work?: Work;
  readonly fault?: FlotillaError;
}

export const renderFaultOf = (binding: Binding): string | undefined => conditionOf(binding, RENDERED)?.message;

function withRenderFault(binding: Binding, message: string, failedOverrides: readonly string[], now: number): Binding {
  if (!message && !renderFaultOf(binding)) return binding;
  const observedGeneration = generationOf(binding);
  const conditions = message
    ? conditionsWith(binding, now, {
        type: RENDERED,
        status: 'False',
        reason: 'RenderFailed',
        message,
        observedGeneration,
      })
    : binding.status?.conditions?.filter(({ type }) => type !== RENDERED);
  return {
    ...binding,
    status: { ...binding.status, conditions, failedOverrides: unlessEmpty([...new Set(failedOverrides)]) },
  };
}

function eventsOf(binding: Binding, renderings: readonly Rendering[], fault: string): KubeEvent[] {
  const subjects = withTemplateOf(binding);
  if (fault) return subjects.map((about) => warningEvent(about, 'SyncWorkFailed', fault));
  const changed = renderings.filter(({ stored, work }) => !jsonEqual(stored?.spec, work?.spec));
  if (changed.length === 0) return [];
  const overrides = [...new Set(changed.flatMap(({ work }) => (work ? overridesAppliedTo(work) : [])))];
  const clusters = changed.map(({ cluster }) => cluster).join(', ');
  return [
    ...subjects.map((about) => normalEvent(about, 'SyncWorkSucceed', `Works were written for ${clusters}`)),
    ...(overrides.length > 0
      ? [normalEvent(subjects.at(-1) ?? binding, 'ApplyOverridePolicySucceed', `Overridden by ${overrides.join(', ')}`)]
      : []),
  ];
}

/** Holds only while the binding is as it was read, which is `stored`. */
export function recordRendering(
  stored: Binding,
  binding: Binding,
  renderings: readonly Rendering[],
  now: number,
): Effect[] {
  const faults = [...new Set(renderings.flatMap(({ fault }) => fault?.message ?? []))].map((fault) => {
    const clusters = renderings.filter((one) => one.fault?.message === fault).map(({ cluster }) => cluster);
    return `for ${clusters.join(', ')}: ${fault}`;
  });
  const message = faults.length > 0 ? `The manifest cannot be made ${faults.join('; ')}` : '';
  const failed = renderings.flatMap(({ fault }) =>
    fault instanceof OverrideFailed ? keyOf(fault.policy.metadata) : [],
  );
  return [
    put(bindingKindOf(binding.metadata), stored, withRenderFault(binding, message, failed, now)),
    ...renderings.flatMap((one) => (one.work ? [put(Work, one.stored, one.work)] : [])),
    ...eventsOf(binding, renderings, message),
  ];
}
