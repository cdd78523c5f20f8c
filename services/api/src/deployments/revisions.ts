// A Deployment's earlier pod templates. Each is a ControllerRevision, written in the same commit as the edit that replaces it.
import { filterKeys, jsonEqual, numberAt, objectAt, valueAt } from '@flotilla/base/json';
import { CLAIMED_ELSEWHERE } from '@flotilla/kinds/template';
import { controllerReference, type KubeObject, LAST_APPLIED, type StringMap, uidOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { hashedName } from '@flotilla/kube/schema';
import { create, type Operation, remove } from '@flotilla/store';

const DEFAULT_LIMIT = 10;
/** However many the Deployment asks for. */
const MAX_LIMIT = 100;

export interface PodRevision {
  readonly number: number;
  readonly template: unknown;
  readonly annotations: StringMap;
}

const numberOf = (record: KubeObject) => numberAt(record, 'revision') ?? 0;
const templateOf = (deployment: KubeObject) => valueAt(deployment, 'spec', 'template');

export const earlierRevisionOf = (record: KubeObject): PodRevision => ({
  number: numberOf(record),
  template: valueAt(record, 'data', 'template'),
  annotations: (objectAt(record, 'data', 'annotations') ?? {}) as StringMap,
});

/** It is not stored, so a Deployment that is never edited costs nothing. */
export const currentRevisionOf = (deployment: KubeObject, records: readonly KubeObject[]): PodRevision => ({
  number: Math.max(0, ...records.map(numberOf)) + 1,
  template: templateOf(deployment),
  annotations: filterKeys(deployment.metadata.annotations, (key) => key !== LAST_APPLIED),
});

export const changesPods = (stored: KubeObject, draft: KubeObject): boolean =>
  !jsonEqual(templateOf(stored), templateOf(draft));

/** As in Kubernetes, a template that comes back gets a new number. */
export function recordRevision(
  stored: KubeObject,
  draft: KubeObject,
  records: readonly KubeObject[],
  most = MAX_LIMIT,
): Operation[] {
  const { number, ...data } = currentRevisionOf(stored, records);
  const limit = Math.min(numberAt(draft, 'spec', 'revisionHistoryLimit') ?? DEFAULT_LIMIT, most);
  const kept = records
    .filter((one) => !jsonEqual(earlierRevisionOf(one).template, templateOf(draft)))
    .sort((a, b) => numberOf(b) - numberOf(a))
    .slice(0, Math.max(limit - 1, 0));
  const { namespace, name } = stored.metadata;
  const record = {
    ...typeOf(builtIn.ControllerRevision),
    metadata: {
      namespace,
      name: hashedName(name, `${uidOf(stored)} ${number}`),
      labels: { [CLAIMED_ELSEWHERE]: 'flotilla' },
      ownerReferences: [{ ...controllerReference(stored), blockOwnerDeletion: undefined }],
    },
    revision: number,
    data,
  };
  return [
    ...records.filter((one) => !kept.includes(one)).map((one) => remove(builtIn.ControllerRevision, one)),
    ...(limit > 0 ? [create(builtIn.ControllerRevision, record)] : []),
  ];
}
