// What an import means for its derived Service, and for its own status.
import { diagnoseImport } from '@flotilla/assess';
import { jsonEqual, stringAt } from '@flotilla/base/json';
import { countEndpoints, type Provider } from '@flotilla/kinds/endpoint-slice';
import type { Derivation, ServiceImport } from '@flotilla/kinds/service-import';
import {
  conditionOf,
  type ConditionUpdate,
  isTerminating,
  type KubeEvent,
  type KubeObject,
  normalEvent,
  warningEvent,
} from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Effect } from '@flotilla/runtime';
import { put, remove } from '@flotilla/store';

const PORT_NOT_MATCHED = 'PortNotMatched';

const isHeadless = (service: KubeObject) => stringAt(service, 'spec', 'clusterIP') === 'None';

export function planService(
  serviceImport: ServiceImport,
  wanted: KubeObject,
  stored: KubeObject | undefined,
): Effect[] {
  if (stored && isTerminating(stored)) return [];
  // A member lets no Service gain or lose its cluster IP, so every copy has to be made again.
  if (stored && isHeadless(stored) !== isHeadless(wanted)) return [remove(builtIn.Service, stored)];
  const write = put(builtIn.Service, stored, {
    ...stored,
    ...wanted,
    metadata: { ...stored?.metadata, ...wanted.metadata },
  });
  const message = `Sync derived service for serviceImport(${serviceImport.metadata.name}) succeed.`;
  return jsonEqual(stored?.spec, wanted.spec)
    ? [write]
    : [write, normalEvent(serviceImport, 'SyncDerivedServiceSucceed', message)];
}

function readiness({ service, fault }: Derivation, exporters: readonly Provider[]): Omit<ConditionUpdate, 'type'> {
  const unready = (reason: string, message: string) => ({ status: 'False', reason, message }) as const;
  if (fault) return unready(fault.reason, fault.message);
  if (exporters.length === 0) return unready('NoExport', 'No cluster exports endpoints under this name');
  if (countEndpoints(exporters.flatMap(({ slices }) => slices)).ready === 0) {
    return unready('NoReadyEndpoints', 'No exported endpoint is ready');
  }
  const providers = exporters.map((one) => ({ ...one, isWithdrawn: false }));
  const mismatch = diagnoseImport({ service, providers, consumers: [] }).find(
    ({ reason }) => reason === PORT_NOT_MATCHED,
  );
  if (!mismatch) return { status: 'True', reason: 'Imported', message: 'It has ready endpoints' };
  return {
    status: mismatch.state === 'Blocked' ? 'False' : 'True',
    reason: mismatch.reason,
    message: mismatch.message,
  };
}

/** `exporters` have the imported slices. */
export function importConditions(derivation: Derivation, exporters: readonly Provider[]): ConditionUpdate[] {
  const derived = derivation.fault
    ? ({ status: 'False', ...derivation.fault } as const)
    : ({ status: 'True', reason: 'Derived', message: 'The derived Service follows the import' } as const);
  return [
    { type: 'ServiceDerived', ...derived },
    { type: 'Ready', ...readiness(derivation, exporters) },
  ];
}

/** For the faults that are the import's own, when they first appear. */
export const warningsFor = (serviceImport: ServiceImport, conditions: readonly ConditionUpdate[]): KubeEvent[] =>
  conditions.flatMap(({ type, status, reason, message }) => {
    if (conditionOf(serviceImport, type)?.message === message) return [];
    if (reason === PORT_NOT_MATCHED) return warningEvent(serviceImport, reason, message);
    const hasFailed = type === 'ServiceDerived' && status === 'False';
    return hasFailed ? warningEvent(serviceImport, 'SyncDerivedServiceFailed', message) : [];
  });
