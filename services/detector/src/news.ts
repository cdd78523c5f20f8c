// Which changes can alter a claim.
import { filterKeys, jsonEqual } from '@flotilla/base/json';
import { APPLIED_PLACEMENT, type Binding } from '@flotilla/kinds/binding';
import { NOT_PROPAGATED, NOT_PROPAGATED_REASON } from '@flotilla/kinds/template';
import type { KubeObject } from '@flotilla/kube';

interface Change<T> {
  readonly before?: T;
  readonly after?: T;
}

const metadataWithout = ({ metadata }: KubeObject, ...keys: string[]) => ({
  ...metadata,
  annotations: filterKeys(metadata.annotations, (key) => !keys.includes(key)),
  resourceVersion: undefined,
  managedFields: undefined,
});

/** Not a status. Nor the note of a fault: one whose words differ each time would defeat the backoff. */
export function isNews({ before, after }: Change<KubeObject>): boolean {
  const [was, is] = [before, after].map(
    (object) =>
      object && {
        ...object,
        metadata: metadataWithout(object, NOT_PROPAGATED, NOT_PROPAGATED_REASON),
        status: undefined,
      },
  );
  return !jsonEqual(was, is);
}

/** Whether nothing has changed but what the scheduler writes, which a claim keeps as it is. */
export function isOnlyDecided({ before, after }: Change<Binding>): boolean {
  const [was, is] = [before, after].map(
    (binding) =>
      binding && [
        { ...metadataWithout(binding, APPLIED_PLACEMENT), generation: undefined },
        { ...binding.spec, clusters: undefined, gracefulEvictionTasks: undefined },
      ],
  );
  return jsonEqual(was, is);
}
