// The Works that this service writes have no binding, and one manifest each.
import { own } from '@flotilla/base/json';
import { executionNamespace } from '@flotilla/kinds/cluster';
import {
  clusterOf,
  digestOfTemplate,
  isRenderedFrom,
  manifestsOf,
  Mark,
  markAsManaged,
  newWorkName,
  RECORD_ONLY,
  withFingerprint,
  Work,
} from '@flotilla/kinds/work';
import { isTerminating, keyOf, type KubeObject, type Marks, type ObjectName, withMarks } from '@flotilla/kube';
import { typeOf } from '@flotilla/kube/kind';
import { type Operation, put, remove } from '@flotilla/store';

export interface WorkNames {
  readonly isTaken: (key: string) => boolean;
  readonly newUid: () => string;
}

export interface WantedWork extends Marks {
  readonly cluster: string;
  readonly manifest: KubeObject;
  /** It is never delivered. */
  readonly isRecord: boolean;
}

const placeOf = (cluster: string, manifest: KubeObject | undefined) => `${cluster}/${manifest?.metadata.name ?? ''}`;

function render({ manifest, isRecord, labels, annotations }: WantedWork, name: ObjectName, id: string, stored?: Work) {
  const identified = { [Mark.workId]: id };
  const sent = isRecord ? manifest : markAsManaged(withMarks(manifest, { labels: identified }), name);
  return {
    ...typeOf(Work),
    ...stored,
    metadata: {
      ...name,
      ...stored?.metadata,
      labels: { ...labels, ...identified, ...(isRecord && { [RECORD_ONLY]: 'true' }) },
      annotations,
    },
    spec: { workload: { manifests: [sent] }, suspendDispatching: isRecord || undefined },
  };
}

/** Makes the stored Works the wanted ones. One that is being deleted must have gone before its successor is made. */
export function planWorks(wanted: readonly WantedWork[], stored: readonly Work[], names: WorkNames): Operation[] {
  const byPlace = new Map(stored.map((work) => [placeOf(clusterOf(work), manifestsOf(work)[0]), work]));
  const [unwanted, given] = [new Set(stored), new Set<string>()];

  function newName({ cluster, manifest }: WantedWork): ObjectName {
    const namespace = executionNamespace(cluster);
    const isTaken = (key: string) => given.has(key) || names.isTaken(key);
    const name = { namespace, name: newWorkName(manifest, (one) => isTaken(keyOf({ namespace, name: one }))) };
    given.add(keyOf(name));
    return name;
  }

  const writes = wanted.flatMap((one) => {
    const work = byPlace.get(placeOf(one.cluster, one.manifest));
    if (work) unwanted.delete(work);
    const inputs = [digestOfTemplate(one.manifest), one.labels];
    if (work && (isTerminating(work) || isRenderedFrom(inputs, work))) return [];
    const id = own(work?.metadata.labels, Mark.workId) ?? names.newUid();
    return put(Work, work, withFingerprint(render(one, work?.metadata ?? newName(one), id, work), work, inputs));
  });
  return [...writes, ...[...unwanted].filter((work) => !isTerminating(work)).map((work) => remove(Work, work))];
}
