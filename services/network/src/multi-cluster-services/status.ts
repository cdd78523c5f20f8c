// A MultiClusterService's status and events.
import { type Lag, type Participants, serviceLags, type Skipped, sliceLags } from '@flotilla/assess';
import { firstFew } from '@flotilla/base';
import { unlessEmpty } from '@flotilla/base/json';
import type { Binding } from '@flotilla/kinds/binding';
import { countEndpoints, type ProviderState } from '@flotilla/kinds/endpoint-slice';
import {
  DISPATCHED,
  MCS_FINALIZER,
  MultiClusterService,
  type ProviderStatus,
  SERVICE_APPLIED,
} from '@flotilla/kinds/multi-cluster-service';
import type { Work } from '@flotilla/kinds/work';
import {
  conditionOf,
  conditionsWith,
  generationOf,
  type KubeEvent,
  normalEvent,
  warningEvent,
  withFinalizer,
} from '@flotilla/kube';
import type { Effect } from '@flotilla/runtime';
import { put } from '@flotilla/store';
import type { Collected } from '../slices/plan.ts';

const MAX_NAMED = 10;

export interface Delivery extends Participants {
  readonly binding: Binding;
  readonly collected: readonly (Collected & ProviderState)[];
  readonly serviceWorks: readonly Work[];
  readonly sliceWorks: readonly Work[];
}

const WORDS = {
  [SERVICE_APPLIED]: { success: 'Service is propagated to target clusters.', event: 'SyncService' },
  [DISPATCHED]: { success: 'EndpointSlice are dispatched successfully', event: 'DispatchEndpointSlice' },
};

interface Verdict {
  readonly type: keyof typeof WORDS;
  readonly outcome: 'Succeed' | 'Pending' | 'Failed';
  readonly message: string;
}

function verdictOn(type: Verdict['type'], lags: readonly Lag[]): Verdict {
  if (lags.length === 0) return { type, outcome: 'Succeed', message: WORDS[type].success };
  const failures = lags.flatMap(({ failure }) => failure ?? []);
  const awaited = [...new Set(lags.flatMap(({ cluster, failure }) => (failure ? [] : cluster)))];
  const waiting = awaited.length > 0 ? [`waiting for ${firstFew(awaited, MAX_NAMED)}`] : [];
  const message = [firstFew(failures, MAX_NAMED, '; '), ...waiting].filter(Boolean).join('; ');
  return { type, outcome: failures.length > 0 ? 'Failed' : 'Pending', message };
}

function verdictsOn(delivery: Delivery): Verdict[] {
  const { binding, collected, skipped, serviceWorks, sliceWorks } = delivery;
  const lags: Lag[] = [
    ...skipped.map(({ cluster, message }) => ({ cluster, failure: message })),
    ...collected.flatMap(({ cluster: { metadata }, fault, isPending }) =>
      fault || isPending ? { cluster: metadata.name, failure: fault && `${metadata.name}: ${fault}` } : [],
    ),
    ...sliceLags(delivery, collected, sliceWorks),
  ];
  const hasSlices = collected.some(({ slices }) => slices.length > 0);
  return [
    verdictOn(SERVICE_APPLIED, serviceLags(delivery, binding, serviceWorks)),
    ...(hasSlices || lags.length > 0 ? [verdictOn(DISPATCHED, lags)] : []),
  ];
}

const unclaimed = ({ metadata }: MultiClusterService, hasService: boolean): Verdict =>
  hasService
    ? {
        type: SERVICE_APPLIED,
        outcome: 'Pending',
        message: 'the Service is not claimed yet: flotilla explain says why',
      }
    : { type: SERVICE_APPLIED, outcome: 'Failed', message: `Service "${metadata.name}" not found` };

function providerStatusOf({ cluster, slices, fault, cause, isWithdrawn }: Collected & ProviderState): ProviderStatus[] {
  const { total: endpoints, ready: readyEndpoints } = countEndpoints(slices);
  const withdrawn = isWithdrawn ? cause : undefined;
  return endpoints > 0 || fault ? [{ name: cluster.metadata.name, endpoints, readyEndpoints, withdrawn, fault }] : [];
}

/** Only for what has changed, since every new count of endpoints is a write. */
function* eventsFor(
  mcs: MultiClusterService,
  verdicts: readonly Verdict[],
  providers: readonly ProviderStatus[],
  skipped: readonly Skipped[],
): Iterable<KubeEvent> {
  for (const { type, outcome, message } of verdicts) {
    if (outcome === 'Pending' || conditionOf(mcs, type)?.message === message) continue;
    yield (outcome === 'Succeed' ? normalEvent : warningEvent)(mcs, WORDS[type].event + outcome, message);
    for (const skip of type === DISPATCHED ? skipped.slice(0, MAX_NAMED) : []) {
      yield warningEvent(mcs, skip.reason === 'ClusterNotReady' ? 'SyncServiceFailed' : skip.reason, skip.message);
    }
  }
  for (const { name, withdrawn } of providers) {
    if (withdrawn === mcs.status?.providers?.find((one) => one.name === name)?.withdrawn) continue;
    yield withdrawn
      ? warningEvent(mcs, 'EndpointsWithdrawn', `The endpoints on ${name} are withdrawn: ${withdrawn}`)
      : normalEvent(mcs, 'EndpointsRestored', `The endpoints on ${name} are sent again`);
  }
}

export function planStatus(
  mcs: MultiClusterService,
  hasService: boolean,
  delivery: Delivery | undefined,
  now: number,
): Effect[] {
  const verdicts = delivery ? verdictsOn(delivery) : [unclaimed(mcs, hasService)];
  const updates = verdicts.map(({ type, outcome, message }) => ({
    type,
    status: outcome === 'Succeed' ? ('True' as const) : ('False' as const),
    reason: type + outcome,
    message,
    observedGeneration: generationOf(mcs),
  }));
  const providers = delivery?.collected.flatMap(providerStatusOf) ?? [];
  const status = {
    ...mcs.status,
    conditions: conditionsWith(mcs, now, ...updates).filter(
      ({ type }) => type !== DISPATCHED || verdicts.some((one) => one.type === type),
    ),
    providers: unlessEmpty(providers),
    readyEndpoints: providers.reduce((sum, one) => sum + (one.withdrawn ? 0 : one.readyEndpoints), 0),
  };
  return [
    put(MultiClusterService, mcs, { ...withFinalizer(mcs, MCS_FINALIZER), status }),
    ...eventsFor(mcs, verdicts, providers, delivery?.skipped ?? []),
  ];
}
