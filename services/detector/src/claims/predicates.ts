// Which changes can alter a claim.
import { type Change, changed } from '@flotilla/controller';
import { APPLIED_PLACEMENT, type Binding } from '@flotilla/kinds/binding';
import { NOT_PROPAGATED } from '@flotilla/kinds/template';
import type { KubeObject } from '@flotilla/kube';

const metadataWithout = ({ metadata }: KubeObject, annotation: string) => ({
  ...metadata,
  annotations: { ...metadata.annotations, [annotation]: undefined },
  resourceVersion: undefined,
  managedFields: undefined,
});

/** Not a status. Nor the note of a fault: one whose words differ each time would defeat the backoff. */
export const affectsClaims = changed((object) => ({
  ...object,
  metadata: metadataWithout(object, NOT_PROPAGATED),
  status: undefined,
}));

const changedBesidesDecision = changed((binding: Binding) => [
  { ...metadataWithout(binding, APPLIED_PLACEMENT), generation: undefined },
  { ...binding.spec, clusters: undefined, gracefulEvictionTasks: undefined },
]);

/** Whether nothing has changed but what the scheduler writes, which a claim keeps as it is. */
export const isOnlyDecided = (change: Change<Binding>): boolean => !changedBesidesDecision(change);
