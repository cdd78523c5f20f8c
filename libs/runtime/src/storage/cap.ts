// What a namespace may store, and whether a write keeps within that.
import type { FieldError } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { CLUSTER_NAMESPACE, isExecutionNamespace } from '@flotilla/kinds/cluster';
import type { KubeObject } from '@flotilla/kube';
import { isQuantity, parseQuantity, UNIT } from '@flotilla/kube/resources';
import { STORAGE_MEASURES, type StorageAmount, type StorageMeasure } from './amount.ts';

/** A measure that it lacks has no cap. */
export type StorageCap = Partial<StorageAmount>;

/** The cap of a namespace that has none of its own. */
export interface StorageSettings {
  readonly namespaceMaxObjects?: number;
  readonly namespaceMaxBytes?: number;
}

/** On a Namespace. */
export const CAP_ANNOTATIONS = { objects: 'flotilla.dev/max-objects', bytes: 'flotilla.dev/max-bytes' } as const;
const NO_CAP = 'none';

/** A quantity that is a whole number, such as 500 or 64Mi. Nothing for any other text. */
export function parseCap(text: string): number | undefined {
  const amount = isQuantity(text) ? parseQuantity(text) : -1n;
  const cap = Number(amount / UNIT);
  return amount >= 0n && amount % UNIT === 0n && Number.isSafeInteger(cap) ? cap : undefined;
}

/** False where the control plane keeps what it needs to run: clusters' credentials, join tokens and Works. */
export const mayBeCapped = (namespace: string | undefined): namespace is string =>
  namespace !== undefined &&
  !['kube-system', 'karmada-system', CLUSTER_NAMESPACE].includes(namespace) &&
  !isExecutionNamespace(namespace);

export function faultsInCap({ metadata: { name, annotations } }: KubeObject): FieldError[] {
  return Object.values(CAP_ANNOTATIONS).flatMap((annotation) => {
    const [text, field] = [own(annotations, annotation), `metadata.annotations[${annotation}]`];
    if (text === undefined || text === NO_CAP) return [];
    if (!mayBeCapped(name)) return { field, message: "the control plane's own namespaces have no cap" };
    return parseCap(text) === undefined
      ? { field, message: `must be a whole number, such as 500 or 64Mi, or ${NO_CAP}` }
      : [];
  });
}

/** Nothing if the namespace may store any amount. */
export function capOf(
  { metadata: { name, annotations } }: KubeObject,
  settings: StorageSettings,
): StorageCap | undefined {
  function capIn(measure: StorageMeasure, usual: number | undefined): number | undefined {
    const text = own(annotations, CAP_ANNOTATIONS[measure]) ?? '';
    return text === NO_CAP ? undefined : (parseCap(text) ?? usual);
  }
  const [objects, bytes] = [capIn('objects', settings.namespaceMaxObjects), capIn('bytes', settings.namespaceMaxBytes)];
  return mayBeCapped(name) && (objects ?? bytes) !== undefined ? { objects, bytes } : undefined;
}

/** The first measure that grows, and ends above its cap. */
export const exceededBy = (growth: StorageAmount, use: StorageAmount, cap: StorageCap): StorageMeasure | undefined =>
  STORAGE_MEASURES.find((one) => growth[one] > 0 && use[one] + growth[one] > (cap[one] ?? Infinity));
