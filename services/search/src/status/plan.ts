import { isFailure, type KindOnCluster, type RegistryAssessment } from '@flotilla/assess';
import { limitsOf, type ResourceRegistry } from '@flotilla/kinds/resource-registry';
import { conditionOf, conditionsWith, type ConditionUpdate, generationOf, groupKindOf } from '@flotilla/kube';

const MAX_CACHE_CONDITIONS = 32;
/** A count that is off by no more than this stays, so that pods which come and go write nothing. */
const COUNT_TOLERANCE = 0.1;

const typeFor = (cache: Pick<KindOnCluster, 'cluster' | 'apiVersion' | 'kind'>) =>
  `${cache.cluster}/${groupKindOf(cache).replace(/\.$/, '')}`;

/** The text of an error may differ each time, as by a port's number, so the first one stays. */
export const withKnownMessages = <
  Report extends { cluster?: string; apiVersion?: string; kind?: string; state?: string },
>(
  registry: ResourceRegistry,
  reports: readonly Report[],
): Report[] =>
  reports.map((report) => {
    const known = conditionOf(registry, typeFor({ cluster: '', apiVersion: '', kind: '', ...report }));
    const isSameFault = known?.reason === report.state && known?.observedGeneration === generationOf(registry);
    return isSameFault ? { ...report, message: known.message } : report;
  });

function limitCondition(registry: ResourceRegistry, caches: readonly KindOnCluster[]): ConditionUpdate {
  const [type, { objects, bytes }] = ['WithinLimits', limitsOf(registry)];
  const limits = `each replica of the search service caches up to ${objects} objects and ${bytes} bytes for it`;
  return caches.some(({ state }) => state === 'OverLimit')
    ? { type, status: 'False', reason: 'OverLimit', message: `some clusters are left out: ${limits}` }
    : { type, status: 'True', reason: 'WithinLimits', message: limits };
}

export function planStatus(registry: ResourceRegistry, assessment: RegistryAssessment, now: number) {
  const { caches, objects, reason, message } = assessment;
  const absent = caches.filter(({ state }) => state !== 'Synced' && state !== 'Syncing');
  const shown = [...absent.filter(isFailure), ...absent.filter((one) => !isFailure(one))].slice(
    0,
    MAX_CACHE_CONDITIONS,
  );
  const updates: ConditionUpdate[] = [
    { type: 'Ready', status: reason === 'Cached' ? 'True' : 'False', reason, message },
    limitCondition(registry, caches),
    ...shown.map((one) => ({ type: typeFor(one), status: 'False' as const, reason: one.state, message: one.message })),
  ];
  const observedGeneration = generationOf(registry);
  const conditions = conditionsWith(registry, now, ...updates.map((one) => ({ ...one, observedGeneration }))).filter(
    ({ type }) => updates.some((one) => one.type === type),
  );
  const known = registry.status?.objects;
  const isClose = known !== undefined && Math.abs(known - objects) <= objects * COUNT_TOLERANCE;
  return { conditions, objects: isClose ? known : objects };
}
