// Which changes can alter a claim.
import { filterKeys } from '@flotilla/base/json';
import { type Change, changed } from '@flotilla/controller';
import { APPLIED_PLACEMENT, type Binding } from '@flotilla/kinds/binding';
import { NOT_PROPAGATED, NOT_PROPAGATED_REASON } from '@flotilla/kinds/template';
import type { KubeObject } from '@flotilla/kube';

const metadataWithout = ({ metadata }: KubeObject, ...annotations: string[]) => ({
  ...metadata,
  annotations: filterKeys(metadata.annotations, (key) => !annotations.includes(key)),
  resourceVersion: undefined,
  managedFields: undefined,
});

/** Not a status. Nor the note of a fault: one whose words differ each time would defeat the backoff. */
export const affectsClaims = changed((object) => ({
  ...object,
  metadata: metadataWithout(object, NOT_PROPAGATED, NOT_PROPAGATED_REASON),
  status: undefined,
}));

const changedBesidesDecision = changed((binding: Binding) => [
  { ...metadataWithout(binding, APPLIED_PLACEMENT), generation: undefined },
  { ...binding.spec, clusters: undefined, gracefulEvictionTasks: undefined },
]);

/** Whether nothing has changed but what the scheduler writes, which a claim keeps as it is. */
export const isOnlyDecided = (change: Change<Binding>): boolean => !changedBesidesDecision(change);
