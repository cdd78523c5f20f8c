import { own } from '@flotilla/base/json';
import { groupKindOf, parseFieldSelector } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';

/** Those that Kubernetes takes and templates have no use for, each with what it reads as when it is absent. */
const MEMBER_FIELDS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  'Pod.': {
    'spec.hostNetwork': 'false',
    'spec.restartPolicy': '',
    'spec.schedulerName': '',
    'spec.serviceAccountName': '',
    'status.nominatedNodeName': '',
    'status.podIP': '',
  },
  'Node.': { 'spec.unschedulable': 'false' },
  'ReplicaSet.apps': { 'status.replicas': '0' },
  'ReplicationController.': { 'status.replicas': '0' },
};

/** The fields, beyond name and namespace, by which the cache selects objects of a kind. */
export const cachedFieldsOf = (kind: Kind): { readonly field: string; readonly absent: string }[] => [
  ...(kind.selectableFields ?? []).map((field) => ({ field, absent: '' })),
  ...Object.entries(own(MEMBER_FIELDS, groupKindOf(kind)) ?? {}).map(([field, absent]) => ({ field, absent })),
];

/** It refuses a field that the cache cannot select by. */
export const parseCachedFields = (kind: Kind, text: string) =>
  parseFieldSelector(text, ['metadata.name', 'metadata.namespace', ...cachedFieldsOf(kind).map(({ field }) => field)]);
