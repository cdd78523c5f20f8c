// The Service that an import gives, and the slices that back it.
import { describeFields } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { controllerReference, groupKindOf, keyOf, type KubeObject, type ObjectName } from '@flotilla/kube';
import { builtIn, faultsOnMembers } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import { conform, dnsLabel } from '@flotilla/kube/schema';
import { clusterOfNamespace } from '../cluster/index.ts';
import { SERVICE_NAME, SLICE_MANAGED_BY, SLICE_MANAGERS } from '../endpoint-slice/index.ts';
import { Mark } from '../work/index.ts';
import { ServiceImport, type ServiceImportSpec } from './kind.ts';

const PREFIX = 'derived-';

export const derivedNameOf = ({ namespace, name }: ObjectName): ObjectName => ({ namespace, name: PREFIX + name });

/** The key of the import whose derived Service would have this name. */
export const importKeyFor = ({ namespace, name }: ObjectName): string | undefined =>
  name.startsWith(PREFIX) ? keyOf({ namespace, name: name.slice(PREFIX.length) }) : undefined;

/** Why an export or import of this name can have no derived Service. */
export function faultOfName(name: ObjectName): string | undefined {
  const derived = derivedNameOf(name).name;
  const fault = dnsLabel(derived);
  return fault && `${derived} cannot be the name of a Service: it ${fault}`;
}

/** The key of the exported service, if this is a slice that was imported for one. */
export function importedServiceOf(object: KubeObject): string | undefined {
  const { namespace, labels } = object.metadata;
  const isImported = object.kind === 'EndpointSlice' && own(labels, SLICE_MANAGED_BY) === SLICE_MANAGERS.ServiceExport;
  return isImported ? importKeyFor({ namespace, name: own(labels, SERVICE_NAME) ?? '' }) : undefined;
}

/** The cluster that an imported slice is from. */
export const exporterOf = ({ metadata }: KubeObject): string =>
  clusterOfNamespace(own(metadata.annotations, Mark.workNamespace) ?? '');

/** An earlier import of the same name counts, so that replacing an import need not interrupt its traffic. */
export const isDerived = ({ metadata }: KubeObject): boolean =>
  metadata.ownerReferences?.some(
    (owner) => groupKindOf(owner) === groupKindOf(ServiceImport) && PREFIX + owner.name === metadata.name,
  ) ?? false;

interface DerivationFault {
  readonly reason: 'InvalidName' | 'InvalidSpec' | 'ServiceConflict';
  readonly message: string;
}

export type Derivation =
  | { readonly service: KubeObject; readonly fault?: undefined }
  | { readonly service?: undefined; readonly fault: DerivationFault };

const failing = (reason: DerivationFault['reason'], message: string): Derivation => ({ fault: { reason, message } });

/** `stored` is the Service that has the derived name now. */
export function deriveService(serviceImport: ServiceImport, stored: KubeObject | undefined): Derivation {
  const [name, nameFault] = [derivedNameOf(serviceImport.metadata), faultOfName(serviceImport.metadata)];
  if (nameFault) return failing('InvalidName', nameFault);
  if (stored && !isDerived(stored)) {
    return failing('ServiceConflict', `there is already a Service ${name.name}, which this import did not make`);
  }
  const read = conform({ spec: serviceImport.spec }, { ...ServiceImport.schema, required: ['spec'] });
  const unreadable = [...read.mistyped, ...read.invalid];
  if (unreadable.length > 0) return failing('InvalidSpec', describeFields(unreadable));

  const { type, ports, sessionAffinity, sessionAffinityConfig } = read.value.spec as ServiceImportSpec;
  const service = {
    ...typeOf(builtIn.Service),
    metadata: { ...name, ownerReferences: [controllerReference(serviceImport)] },
    spec: {
      type: 'ClusterIP',
      clusterIP: type === 'Headless' ? 'None' : undefined,
      ports: ports.length > 0 ? ports : undefined,
      sessionAffinity: sessionAffinity || undefined,
      sessionAffinityConfig: sessionAffinity === 'ClientIP' ? sessionAffinityConfig : undefined,
    },
  };
  const faults = [...conform(service, builtIn.Service.schema).invalid, ...faultsOnMembers(service)];
  return faults.length > 0 ? failing('InvalidSpec', describeFields(faults)) : { service };
}
