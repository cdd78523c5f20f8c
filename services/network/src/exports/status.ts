// An export's conditions. They hold no counts, so that a pod that comes or goes does not rewrite them.
import { firstFew } from '@flotilla/base';
import { compareText } from '@flotilla/base/json';
import { countEndpoints, type EndpointSlice, type ProviderState } from '@flotilla/kinds/endpoint-slice';
import { exporterOf, faultOfName } from '@flotilla/kinds/service-import';
import type { ConditionUpdate, ObjectName } from '@flotilla/kube';
import type { Collected } from '../slices/plan.ts';

const MAX_NAMED = 10;

export interface ExportState {
  readonly name: ObjectName;
  /** The clusters that have the export, by name. */
  readonly exporters: readonly (Collected & ProviderState)[];
  /** The clusters that it is on its way to, or that have refused it. */
  readonly awaited: readonly string[];
  readonly blocked: readonly EndpointSlice[];
}

interface Lack {
  readonly reason: string;
  readonly message: string;
}

const nameOf = ({ cluster }: Collected) => cluster.metadata.name;

/** Why a cluster gives no traffic anywhere to go. */
function lackOf(exporter: ExportState['exporters'][number], { name, blocked }: ExportState): Lack | undefined {
  const { slices, fault, isWithdrawn, cause = '' } = exporter;
  const taken = blocked.find((slice) => exporterOf(slice) === nameOf(exporter));
  const lack = (reason: string, message: string) => ({ reason, message: `${nameOf(exporter)}: ${message}` });
  if (isWithdrawn) return lack('Withdrawn', `its endpoints are withdrawn, because ${cause}`);
  if (taken) return lack('SliceConflict', `there is already an EndpointSlice ${taken.metadata.name} here`);
  if (countEndpoints(slices).ready > 0) return undefined;
  if (fault) return lack('CollectionFailed', fault);
  return slices.length === 0
    ? lack('NoService', `it has no Service ${name.name}, or one with no selector and no slices`)
    : lack('NoReadyEndpoints', 'none of its endpoints is ready');
}

function readiness(state: ExportState): ConditionUpdate {
  const { exporters, awaited } = state;
  const serving = exporters.filter((one) => !lackOf(one, state));
  const lacks = [
    ...exporters.flatMap((one) => lackOf(one, state) ?? []),
    ...awaited.map((cluster) => ({ reason: 'NotApplied', message: `${cluster}: the export is not applied there` })),
  ];
  const notes = [
    ...lacks.map(({ message }) => message),
    ...serving.flatMap((one) => (one.fault ? `${nameOf(one)}: ${one.fault}` : [])),
  ];
  if (serving.length > 0) {
    const message = firstFew(
      [`It is exported from ${firstFew(serving.map(nameOf), MAX_NAMED)}`, ...notes],
      MAX_NAMED,
      '; ',
    );
    return { type: 'Ready', status: 'True', reason: 'Exported', message };
  }
  const message = firstFew(notes, MAX_NAMED, '; ') || 'It is on no cluster';
  return { type: 'Ready', status: 'False', reason: lacks[0]?.reason ?? 'NotPropagated', message };
}

/** Numbers may differ, since each slice has its own. */
function conflict({ exporters }: ExportState): ConditionUpdate {
  const offers = exporters.flatMap((one) => {
    const ports = one.slices.flatMap(({ ports = [] }) => ports.map(({ name, protocol }) => `"${name}"/${protocol}`));
    return ports.length > 0 ? { cluster: nameOf(one), ports: [...new Set(ports)].sort(compareText) } : [];
  });
  const [first] = offers;
  const other = offers.find(({ ports }) => ports.join() !== first?.ports.join());
  if (!first || !other) {
    return { type: 'Conflict', status: 'False', reason: 'NoConflicts', message: 'The clusters agree on its ports' };
  }
  const message = [first, other]
    .map(({ cluster, ports }) => `${cluster} has the ports ${firstFew(ports, MAX_NAMED)}`)
    .join('; ');
  return { type: 'Conflict', status: 'True', reason: 'PortConflict', message };
}

export function exportConditions(state: ExportState): ConditionUpdate[] {
  const fault = faultOfName(state.name);
  const invalid = fault && ({ status: 'False', reason: 'InvalidName', message: fault } as const);
  if (invalid) return ['Valid', 'Ready'].map((type) => ({ type, ...invalid }));
  return [
    { type: 'Valid', status: 'True', reason: 'Valid', message: 'It can be imported' },
    readiness(state),
    conflict(state),
  ];
}
