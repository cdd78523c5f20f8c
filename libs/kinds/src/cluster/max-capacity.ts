// The most that an agent may report as allocatable. Without a bound, one member could draw the fleet's replicas.
import { FlotillaError, messageOf } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import type { StringMap } from '@flotilla/kube';
import { type Amounts, parseAmounts } from '@flotilla/kube/resources';
import type { Faults } from '@flotilla/kube/schema';

/** On a Cluster, such as `cpu=64,memory=256Gi`. For a resource that it does not name, the gateway's default holds. */
export const MAX_CAPACITY_ANNOTATION = 'flotilla.dev/max-capacity';

export function parseMaxCapacity(text: string): Amounts {
  const pairs = text.split(',').map((item) => item.split('=').map((part) => part.trim()));
  if (pairs.some((pair) => pair.length !== 2 || pair.includes(''))) {
    throw new FlotillaError('Invalid', 'must be RESOURCE=QUANTITY pairs, such as cpu=64,memory=256Gi');
  }
  return parseAmounts(Object.fromEntries(pairs as [string, string][]));
}

export function maxCapacityIn(annotations: StringMap | undefined): Amounts {
  const text = own(annotations, MAX_CAPACITY_ANNOTATION);
  return text === undefined ? new Map() : parseMaxCapacity(text);
}

export function* checkMaxCapacity(annotations: StringMap | undefined): Faults {
  try {
    maxCapacityIn(annotations);
  } catch (error) {
    yield { field: `metadata.annotations[${MAX_CAPACITY_ANNOTATION}]`, message: messageOf(error) };
  }
}

/** The reason for which `CapacityKnown` is false while an agent reports more. */
export const CAPACITY_REFUSED = 'CapacityRefused';
