import { dnsLabel, dnsSubdomain, startsWithLetter } from '../../schema/names.ts';
import type { Check, Fault, Field } from './field.ts';
import { distinct, labels, named, optionalPort, portNumber, portOrName, requiredName } from './values.ts';

function* checkRepeats(ports: readonly Field[], key: string, placeOf: (port: Field) => Field): Iterable<Fault> {
  const seen = new Set<string>();
  for (const port of ports.filter((one) => one.at(key).number)) {
    const id = `${String(port.at(key).number)}/${port.at('protocol').text || 'TCP'}`;
    if (seen.has(id)) yield placeOf(port).fault(`${id} is used twice`);
    seen.add(id);
  }
}

function* checkServicePorts({ items: ports }: Field, type: string): Iterable<Fault> {
  yield* distinct(ports, 'name');
  yield* checkRepeats(ports, 'port', (port) => port);
  yield* checkRepeats(ports, 'nodePort', (port) => port.at('nodePort'));
  for (const port of ports) {
    const [target, nodePort] = [port.at('targetPort'), port.at('nodePort')];
    yield* (ports.length > 1 ? requiredName : named)(port.at('name'), dnsLabel);
    yield* portNumber(port.at('port'));
    if (target.value) yield* portOrName(target);
    // Each member has its own range of node ports.
    yield* optionalPort(nodePort);
    if (nodePort.number && type === 'ClusterIP') yield nodePort.fault('cannot be given with the type ClusterIP');
  }
}

export const checkService: Check = function* (service) {
  const spec = service.at('spec');
  const [type, ports] = [spec.at('type').text || 'ClusterIP', spec.at('ports')];
  const isHeadless = [spec.at('clusterIP'), ...spec.at('clusterIPs').items].some(({ text }) => text === 'None');
  if (type === 'ExternalName') {
    yield* requiredName(spec.at('externalName'), (name) => dnsSubdomain(name.replace(/\.$/, '')));
  } else if (!isHeadless && ports.items.length === 0) yield ports.fault('is required', spec.at('clusterIP').value);
  if (isHeadless && (type === 'NodePort' || type === 'LoadBalancer')) {
    yield spec.at('clusterIP').fault(`cannot be None with the type ${type}`);
  }
  yield* checkServicePorts(ports, type);
  yield* labels(spec.at('selector'));
};

export const checkServiceName: Check = (service) => named(service.at('metadata', 'name'), startsWithLetter);

export const checkNetworkPolicy: Check = function* (policy) {
  for (const rule of [...policy.at('spec', 'ingress').items, ...policy.at('spec', 'egress').items]) {
    for (const port of rule.at('ports').items.map((one) => one.at('port'))) {
      if (port.isSet) yield* portOrName(port);
    }
  }
};
