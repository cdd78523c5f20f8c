// What is kept of a member's slice. It is checked as Kubernetes would, since every consumer must be able to take it.
import { describeFields } from '@flotilla/base';
import { listAt, numberAt, stringAt, stringifyJson, unlessEmpty, valueAt } from '@flotilla/base/json';
import {
  type Endpoint,
  type EndpointSlice,
  SERVICE_NAME,
  SLICE_MANAGED_BY,
  SLICE_MANAGERS,
  type SlicePort,
} from '@flotilla/kinds/endpoint-slice';
import { familyOf, isLocalAddress, keyOf, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import {
  checkEach,
  checkName,
  checkRange,
  dnsLabel,
  dnsSubdomain,
  type Faults,
  labelValue,
  qualifiedName,
} from '@flotilla/kube/schema';

const MAX_ENDPOINTS = 1000;
const MAX_ADDRESSES = 100;
const MAX_SLICE_BYTES = 512 << 10;
const MAX_FAULT_LENGTH = 300;

/** It has a slice or a fault. */
export interface MemberSlice {
  readonly service: string;
  readonly name: string;
  readonly bytes: number;
  readonly slice?: EndpointSlice;
  readonly fault?: string;
}

function endpointIn(endpoint: unknown): Endpoint {
  const flag = (name: string) => [true, false].find((one) => one === valueAt(endpoint, 'conditions', name));
  return {
    addresses: listAt(endpoint, 'addresses').map((address) => stringAt(address) ?? ''),
    conditions: { ready: flag('ready'), serving: flag('serving'), terminating: flag('terminating') },
    hostname: stringAt(endpoint, 'hostname'),
    zone: stringAt(endpoint, 'zone'),
  };
}

const portIn = (port: unknown): SlicePort => ({
  name: stringAt(port, 'name') ?? '',
  protocol: stringAt(port, 'protocol') ?? 'TCP',
  port: numberAt(port, 'port'),
  appProtocol: stringAt(port, 'appProtocol'),
});

const among =
  (...allowed: string[]) =>
  (value: string) =>
    allowed.includes(value) ? undefined : `must be one of ${allowed.join(', ')}`;

const addressOf = (type: string) => (address: string) => {
  if (type === 'FQDN') return dnsSubdomain(address);
  if (familyOf(address) !== type) return `must be an ${type} address`;
  return isLocalAddress(address) ? 'must be an address that other machines can reach' : undefined;
};

function* checkSlice({ metadata, addressType, endpoints = [], ports = [] }: EndpointSlice): Faults {
  yield* checkName('metadata.name', metadata.name, dnsSubdomain);
  yield* checkName('addressType', addressType, among('IPv4', 'IPv6', 'FQDN'));
  yield* checkRange('the number of endpoints', endpoints.length, 0, MAX_ENDPOINTS);
  yield* checkEach('endpoints', endpoints, function* (field, { addresses, hostname, zone = '' }) {
    yield* checkRange(`the number of ${field}.addresses`, addresses.length, 1, MAX_ADDRESSES);
    yield* checkEach(`${field}.addresses`, addresses, (at, address) => checkName(at, address, addressOf(addressType)));
    if (hostname !== undefined) yield* checkName(`${field}.hostname`, hostname, dnsLabel);
    yield* checkName(`${field}.zone`, zone, labelValue);
  });
  if (new Set(ports.map(({ name }) => name)).size < ports.length) yield { field: 'ports', message: 'repeat a name' };
  yield* checkEach('ports', ports, function* (field, { name, protocol, port, appProtocol }) {
    if (name) yield* checkName(`${field}.name`, name, dnsLabel);
    yield* checkName(`${field}.protocol`, protocol, among('TCP', 'UDP', 'SCTP'));
    yield* checkRange(`${field}.port`, port, 0, 65_535);
    if (!Number.isInteger(port ?? 0)) yield { field: `${field}.port`, message: 'must be a whole number' };
    if (appProtocol !== undefined) yield* checkName(`${field}.appProtocol`, appProtocol, qualifiedName);
  });
}

/** Nothing for a slice that backs no Service, or that is itself a copy. */
export function readSlice(object: KubeObject): MemberSlice | undefined {
  const text = (...path: string[]) => stringAt(object, 'metadata', ...path) ?? '';
  const [namespace, name, serviceName] = [text('namespace'), text('name'), text('labels', SERVICE_NAME)];
  const isCopy = Object.values(SLICE_MANAGERS).includes(text('labels', SLICE_MANAGED_BY));
  if (isCopy || dnsLabel(namespace) || dnsLabel(serviceName)) return undefined;

  const slice = {
    ...typeOf(builtIn.EndpointSlice),
    metadata: { namespace, name, labels: { [SERVICE_NAME]: serviceName } },
    addressType: stringAt(object, 'addressType') ?? '',
    endpoints: unlessEmpty(listAt(object, 'endpoints').map(endpointIn)),
    ports: unlessEmpty(listAt(object, 'ports').map(portIn)),
  };
  const [service, bytes] = [keyOf({ namespace, name: serviceName }), stringifyJson(slice).length];
  const [first] = bytes > MAX_SLICE_BYTES ? [{ field: 'its size', message: 'is over 512 KiB' }] : checkSlice(slice);
  if (!first) return { service, name, bytes, slice };
  const fault = `its slice ${name} is refused: ${describeFields([first])}`.slice(0, MAX_FAULT_LENGTH);
  return { service, name, bytes: name.length + fault.length, fault };
}
