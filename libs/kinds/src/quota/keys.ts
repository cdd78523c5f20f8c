// What the keys of a quota mean.
import { type Amounts, formatQuantity, parseAmounts, type ResourceList } from '@flotilla/kube/resources';

interface Limiting {
  readonly spec: { readonly overall: ResourceList };
}

const COMPUTE = /^((requests\.|limits\.)?(cpu|memory|ephemeral-storage)|(requests\.)?hugepages-.+)$/;
const OBJECT_COUNTS = [
  'pods',
  'services',
  'services.nodeports',
  'services.loadbalancers',
  'secrets',
  'configmaps',
  'persistentvolumeclaims',
  'replicationcontrollers',
  'resourcequotas',
];

export const isStandard = (key: string): boolean =>
  COMPUTE.test(key) || key === 'requests.storage' || OBJECT_COUNTS.includes(key);

/** An extended resource, such as `nvidia.com/gpu`, or a count such as `count/jobs.batch`. */
const isQualified = (key: string) => key.includes('/') && !/(kubernetes|k8s)\.io\//.test(key);

/** Whether it comes in whole numbers. */
export const isCounted = (key: string): boolean => OBJECT_COUNTS.includes(key) || isQualified(key);

/** The name that a key has in a binding's charge. Nothing if no binding is charged for it. */
export function chargedAs(key: string): string | undefined {
  if (key === 'pods' || key === 'count/pods') return 'pods';
  const isExtended = isQualified(key) && !/^(count\/|limits\.)/.test(key);
  return COMPUTE.test(key) || isExtended ? key.replace(/^requests\./, '') : undefined;
}

export const unenforcedKeysOf = ({ spec }: Limiting): string[] =>
  Object.keys(spec.overall).filter((key) => !chargedAs(key));

interface Limit {
  /** As the quota writes it. */
  readonly key: string;
  /** As a charge does. */
  readonly resource: string;
  readonly limit: bigint;
}

const known = new WeakMap<ResourceList, readonly Limit[]>();

/** Those that are enforced. */
export function limitsOf({ spec: { overall } }: Limiting): readonly Limit[] {
  const limits =
    known.get(overall) ??
    [...parseAmounts(overall)].flatMap(([key, limit]) => {
      const resource = chargedAs(key);
      return resource ? { key, resource, limit } : [];
    });
  known.set(overall, limits);
  return limits;
}

export const formatFor = (key: string, amount: bigint): string =>
  formatQuantity(amount, key.replace(/^(requests|limits)\./, ''));

/** A charge under the quota's own keys. A key with no use is left out. */
export const quantitiesFor = (quota: Limiting, charge: Amounts): Record<string, string> =>
  Object.fromEntries(
    limitsOf(quota).flatMap(({ key, resource }) => {
      const amount = charge.get(resource);
      return amount ? [[key, formatFor(key, amount)]] : [];
    }),
  );
