import type { Binding } from '@flotilla/kinds/binding';
import { checkLabelSelector, type LabelSelector, matchesLabels, type ObjectName } from '@flotilla/kube';
import { invalidFields, required, toJsonBytes, type wire } from '@flotilla/rpc';
import type { Selection } from '@flotilla/store';

/** The message has the object's own shape, except that a member's status, which is the user's data, travels as JSON. */
export function toMessage(binding: Binding): wire.ResourceBinding {
  const aggregatedStatus = binding.status?.aggregatedStatus?.map(({ status, ...report }) => ({
    ...report,
    statusJson: toJsonBytes(status),
  }));
  return { ...binding, status: { ...binding.status, aggregatedStatus } } as wire.ResourceBinding;
}

export const nameIn = ({ namespace = '', name }: wire.BindingGetRequest): ObjectName => ({
  namespace: namespace || undefined,
  name: required('name', name),
});

export function selectionIn({ namespace, labelSelector }: wire.BindingListRequest): Selection {
  const matchExpressions = labelSelector?.matchExpressions?.map((one) => ({ key: '', operator: '', ...one }));
  const selector: LabelSelector = { ...labelSelector, matchExpressions };
  const faults = [...checkLabelSelector('labelSelector', selector)];
  if (faults.length > 0) throw invalidFields(faults);
  return {
    prefix: namespace ? `${namespace}/` : '',
    matches: ({ metadata }) => matchesLabels(selector, metadata.labels),
  };
}
