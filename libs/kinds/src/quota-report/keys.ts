// What the keys of a ResourceQuota count, as Kubernetes reads them.

/** The resources that a quota can also name without `requests.`. An extended resource is not among them. */
const NATIVE = /^(cpu|memory|ephemeral-storage|hugepages-.+)$/;
const LIMITED = /^limits\.(cpu|memory|ephemeral-storage)$/;

export interface Measure {
  readonly of: 'requests' | 'limits';
  /** Every pod requests one of `pods`. */
  readonly resource: string;
}

/** Nothing for a key that no pod counts against, such as `secrets` or `requests.storage`. */
export function measureOf(key: string): Measure | undefined {
  if (key === 'pods' || key === 'count/pods') return { of: 'requests', resource: 'pods' };
  const [, limited] = LIMITED.exec(key) ?? [];
  if (limited) return { of: 'limits', resource: limited };
  const resource = key.replace(/^requests\./, '');
  const isExtended = resource !== key && resource.includes('/');
  return isExtended || NATIVE.test(resource) ? { of: 'requests', resource } : undefined;
}
