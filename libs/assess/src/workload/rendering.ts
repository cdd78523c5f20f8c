// A binding whose Works cannot be made.
import type { Binding } from '@flotilla/kinds/binding';
import { conditionOf, keyOf } from '@flotilla/kube';
import type { Reason } from './reasons.ts';

export function renderingReason(binding: Binding): Reason | undefined {
  const rendered = conditionOf(binding, 'Rendered');
  if (rendered) return { state: 'Blocked', code: 'RenderFailed', message: rendered.message };
  const { reason, message = '' } = conditionOf(binding, 'FullyApplied') ?? {};
  return reason === 'DeliveredByAnother'
    ? { state: 'Blocked', code: reason, message, binding: keyOf(binding.metadata), isNamespace: false }
    : undefined;
}
