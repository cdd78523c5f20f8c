import { own } from '@flotilla/base/json';
import { parseAmounts, type ResourceList, sumAmounts, UNIT } from '@flotilla/kube/resources';
import { checkEach, checkName, type Faults, qualifiedName } from '@flotilla/kube/schema';
import { Cluster } from '../cluster/index.ts';
import { isCounted, isStandard } from './keys.ts';

/** The name becomes a label's value. */
const MAX_NAME_LENGTH = 63;

interface Assignment {
  readonly clusterName: string;
  readonly hard: ResourceList;
}

interface Quota {
  readonly metadata: { readonly name: string };
  readonly spec: { readonly overall: ResourceList; readonly staticAssignments?: readonly Assignment[] };
}

function* checkQuantities(path: string, quantities: ResourceList): Faults {
  for (const [key, amount] of parseAmounts(quantities)) {
    const field = `${path}[${key}]`;
    yield* checkName(field, key, qualifiedName);
    if (!key.includes('/') && !isStandard(key)) yield { field, message: 'must be a standard resource for quota' };
    if (amount < 0n) yield { field, message: 'must be greater than or equal to 0' };
    if (isCounted(key) && amount % UNIT !== 0n) yield { field, message: 'must be an integer' };
  }
}

export function* checkQuota({ metadata, spec: { overall, staticAssignments = [] } }: Quota): Faults {
  if (metadata.name.length > MAX_NAME_LENGTH) {
    yield { field: 'metadata.name', message: `must be no more than ${MAX_NAME_LENGTH} characters` };
  }
  yield* checkQuantities('spec.overall', overall);

  const seen = new Set<string>();
  yield* checkEach('spec.staticAssignments', staticAssignments, function* (field, { clusterName, hard }) {
    yield* checkName(`${field}.clusterName`, clusterName, (name) => Cluster.nameRule?.(name));
    if (seen.has(clusterName)) yield { field: `${field}.clusterName`, message: `"${clusterName}" is listed twice` };
    seen.add(clusterName);
    yield* checkQuantities(`${field}.hard`, hard);
    for (const key of Object.keys(hard).filter((one) => own(overall, one) === undefined)) {
      yield { field: `${field}.hard[${key}]`, message: 'assignment resourceName is not exist in overall' };
    }
  });

  const assigned = sumAmounts(staticAssignments.map(({ hard }) => parseAmounts(hard)));
  for (const [key, limit] of parseAmounts(overall)) {
    if (limit < 0n || (assigned.get(key) ?? 0n) <= limit) continue;
    const advice = 'To leave clusters room for a failover, set overall alone, and propagate a ResourceQuota by policy';
    yield { field: `spec.overall[${key}]`, message: `overall is less than assignments. ${advice}` };
  }
}
