import type { KubeObject } from '../../object.ts';
import { dnsLabel, dnsSubdomain, type NameRule, pathSegment, startsWithLetter } from '../../schema/names.ts';
import { type Check, type Fault, Field } from './field.ts';
import { named, optionalPort, portName, required, requiredName } from './values.ts';

const AMBIGUOUS_PATH = /\/\/|\/\.\.?(?:\/|$)|%2[fF]/;

const nameOrWildcard: NameRule = (name) => dnsSubdomain(name.replace(/^\*\./, ''));
const host: NameRule = (name) =>
  /^\d+(\.\d+){3}$/.test(name) ? 'must be a name, not an address' : nameOrWildcard(name);

const routesIn = (spec: Field) => spec.at('rules').items.flatMap((rule) => rule.at('http', 'paths').items);
const backendsIn = (spec: Field) => [
  ...[spec.at('defaultBackend')].filter(({ isSet }) => isSet),
  ...routesIn(spec).map((route) => route.at('backend')),
];

const checkBackend: Check = function* (backend) {
  const [service, resource] = [backend.at('service'), backend.at('resource')];
  if (service.isSet === resource.isSet) yield backend.fault('needs either a service or a resource');
  else if (resource.isSet) {
    yield* named(resource.at('apiGroup'), dnsSubdomain);
    for (const key of ['kind', 'name']) yield* requiredName(resource.at(key), pathSegment);
  } else {
    const [name, number] = [service.at('port', 'name'), service.at('port', 'number')];
    yield* requiredName(service.at('name'), dnsLabel);
    if (name.isSet === Boolean(number.number)) yield backend.fault("needs either the port's name or its number");
    yield* named(name, portName);
    yield* optionalPort(number);
  }
};

const checkPath: Check = function* (route) {
  const [path, type] = [route.at('path'), route.at('pathType')];
  const isFreeForm = type.text === 'ImplementationSpecific';
  yield* required(type);
  if (path.isSet ? !path.text.startsWith('/') : !isFreeForm) yield path.fault("must start with '/'");
  const [ambiguous] = (!isFreeForm && AMBIGUOUS_PATH.exec(path.text)) || [];
  if (ambiguous) yield path.fault(`must not have '${ambiguous}'`, type.value);
};

export const checkIngress: Check = function* (ingress) {
  const spec = ingress.at('spec');
  const rules = spec.at('rules').items;
  if (rules.length === 0 && !spec.at('defaultBackend').isSet) yield spec.fault('needs rules or a defaultBackend');
  yield* named(spec.at('ingressClassName'), dnsSubdomain);
  for (const tls of spec.at('tls').items) {
    for (const name of tls.at('hosts').items) yield* requiredName(name, nameOrWildcard);
    yield* named(tls.at('secretName'), dnsSubdomain);
  }
  for (const rule of rules) {
    const paths = rule.at('http', 'paths');
    yield* named(rule.at('host'), host);
    if (rule.at('http').isSet && paths.items.length === 0) yield paths.fault('is required');
  }
  for (const route of routesIn(spec)) yield* checkPath(route);
  for (const backend of backendsIn(spec)) yield* checkBackend(backend);
};

/** For another kind that has an Ingress's spec. No member judges it, so it has the rule that some of them relax. */
export function faultsAsIngress(object: KubeObject): Fault[] {
  const ingress = new Field(object);
  const services = backendsIn(ingress.at('spec')).map((backend) => backend.at('service', 'name'));
  return [...checkIngress(ingress), ...services.flatMap((name) => [...named(name, startsWithLetter)])];
}
