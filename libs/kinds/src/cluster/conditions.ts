// Other writers, such as a DNS probe, put conditions of their own on a Cluster, and may give only a type and a status.
import { timestamp } from '@flotilla/base';
import { type Condition, conditionsSchema } from '@flotilla/kube';
import type { Schema } from '@flotilla/kube/schema';

/** Keyed by type, so that a server-side apply of one condition leaves the others. */
export const clusterConditionsSchema: typeof conditionsSchema = {
  ...conditionsSchema,
  items: { ...(conditionsSchema as Schema).items, required: ['type', 'status'] },
  'x-kubernetes-list-type': 'map',
  'x-kubernetes-list-map-keys': ['type'],
};

type Written = Pick<Condition, 'type' | 'status'> & Partial<Condition>;

/** Readers get every field, as from Kubernetes. */
export const completeCondition = (
  { reason = '', message = '', lastTransitionTime, ...rest }: Written,
  now: number,
): Condition => ({ ...rest, reason, message, lastTransitionTime: lastTransitionTime ?? timestamp(now) });
