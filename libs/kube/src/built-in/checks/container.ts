import { divideRoundingUp, isQuantity, MILLI, parseQuantity } from '../../resources/quantity.ts';
import { dnsLabel, dnsSubdomain, type NameRule } from '../../schema/names.ts';
import { DATA_KEY } from '../data-rules.ts';
import type { Check, Fault, Field } from './field.ts';
import {
  atLeast,
  distinct,
  named,
  optionalPort,
  portName,
  portNumber,
  portOrName,
  required,
  requiredName,
} from './values.ts';

const variableName: NameRule = (name) =>
  /^[ -<>-~]+$/.test(name) ? undefined : "must be printable ASCII, without '='";
const dataKey: NameRule = (key) =>
  DATA_KEY.test(key) ? undefined : "must consist of letters, digits, '-', '_' or '.'";

const givenIn = (parent: Field, ...keys: readonly string[]) =>
  keys.map((key) => parent.at(key)).filter(({ isSet }) => isSet);

const checkPorts: Check = function* ({ items: ports }) {
  yield* distinct(ports, 'name');
  for (const port of ports) {
    yield* named(port.at('name'), portName);
    yield* portNumber(port.at('containerPort'));
    yield* optionalPort(port.at('hostPort'));
  }
};

const checkVariable: Check = function* (variable) {
  yield* requiredName(variable.at('name'), variableName);
  const source = variable.at('valueFrom');
  if (!source.isSet) return;
  if (variable.at('value').isSet) yield source.fault('cannot be given together with value', variable.value);
  else if (source.keys.length !== 1) yield source.fault('must have exactly one source');
  for (const reference of givenIn(source, 'configMapKeyRef', 'secretKeyRef')) {
    yield* requiredName(reference.at('name'), dnsSubdomain);
    yield* requiredName(reference.at('key'), dataKey);
  }
};

function amountOf({ value }: Field): bigint | undefined {
  const text = String(value);
  return isQuantity(text) ? parseQuantity(text) : undefined;
}

/** Kubernetes rounds up to thousandths before it compares. */
const inThousandths = (amount: bigint) => divideRoundingUp(amount, MILLI);

const checkResources: Check = function* (resources) {
  const [requests, limits] = [resources.at('requests'), resources.at('limits')];
  for (const list of [requests, limits]) {
    for (const name of list.keys) {
      const entry = list.entry(name);
      if (!/\/|^(cpu|memory|ephemeral-storage|hugepages-.*)$/.test(name)) {
        yield entry.fault('must be cpu, memory, ephemeral-storage, hugepages-SIZE, or a name with a domain');
      }
      if ((amountOf(entry) ?? 0n) < 0n) yield entry.fault('must be at least 0');
    }
  }
  for (const name of requests.keys) {
    const [request, limit] = [amountOf(requests.entry(name)), amountOf(limits.entry(name))];
    if (request !== undefined && limit !== undefined && inThousandths(request) > inThousandths(limit)) {
      yield requests.fault(`${name} must be no more than its limit of ${String(limits.entry(name).value)}`);
    }
  }
};

const HANDLERS = ['exec', 'httpGet', 'tcpSocket', 'grpc'];
const TIMINGS = ['initialDelaySeconds', 'timeoutSeconds', 'periodSeconds', 'successThreshold', 'failureThreshold'];

function* checkProbe(probe: Field, mustSucceedOnce: boolean): Iterable<Fault> {
  if (!probe.isSet) return;
  const [first, ...others] = givenIn(probe, ...HANDLERS);
  // Any other key may be a newer Kubernetes' handler.
  if (probe.keys.every((key) => TIMINGS.includes(key))) yield probe.fault(`needs one of ${HANDLERS.join(', ')}`);
  for (const other of others) yield other.fault('a probe may have only one handler');
  if (first && !probe.at('exec').isSet) yield* portOrName(first.at('port'));
  yield* atLeast(0, probe, ...TIMINGS);
  const threshold = probe.at('successThreshold');
  if (mustSucceedOnce && (threshold.number ?? 1) > 1) yield threshold.fault('must be 1');
}

function* checkMounts({ items: mounts }: Field, volumes: readonly string[]): Iterable<Fault> {
  yield* distinct(mounts, 'mountPath');
  for (const mount of mounts) {
    const name = mount.at('name');
    if (!volumes.includes(name.text)) yield name.fault(`there is no volume ${JSON.stringify(name.text)}`, volumes);
    yield* required(mount.at('mountPath'));
  }
}

export function* checkContainer(container: Field, volumes: readonly string[]): Iterable<Fault> {
  yield* requiredName(container.at('name'), dnsLabel);
  yield* required(container.at('image'));
  yield* checkPorts(container.at('ports'));
  for (const variable of container.at('env').items) yield* checkVariable(variable);
  for (const source of container.at('envFrom').items) {
    for (const reference of givenIn(source, 'configMapRef', 'secretRef')) yield* required(reference.at('name'));
  }
  yield* checkResources(container.at('resources'));
  yield* checkMounts(container.at('volumeMounts'), volumes);
  yield* checkProbe(container.at('livenessProbe'), true);
  yield* checkProbe(container.at('startupProbe'), true);
  yield* checkProbe(container.at('readinessProbe'), false);
}
