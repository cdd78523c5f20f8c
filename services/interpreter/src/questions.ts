// From a question on the wire to its answer.
import { isList, isObject, objectAt, stringAt } from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';
import type { Operation } from '@flotilla/kinds/customization';
import type { KubeObject } from '@flotilla/kube';
import { DEFINED_OPERATIONS, fromJsonBytes, OPERATION_CODES, type wire } from '@flotilla/rpc';
import { type SlowRules, UNKNOWN_KIND } from '@flotilla/rules';

const OPERATIONS_BY_CODE = new Map<unknown, Operation>(
  Object.entries(OPERATION_CODES).map(([name, code]) => [code, name as Operation]),
);

function objectIn(value: unknown, field: string): KubeObject {
  if (stringAt(value, 'apiVersion') && stringAt(value, 'kind') && objectAt(value, 'metadata')) {
    return value as KubeObject;
  }
  throw new Error(`${field} must be a JSON object with apiVersion, kind and metadata`);
}

export async function resultOf(
  question: wire.Question,
  rulesFor: (object: KubeObject) => Required<SlowRules>,
  now: number,
): Promise<unknown> {
  if (question.operation === DEFINED_OPERATIONS) {
    const rules = rulesFor(objectIn(fromJsonBytes(question.object), 'object'));
    return [...OPERATIONS_BY_CODE.values()].filter((name) => rules[name] !== UNKNOWN_KIND[name]);
  }
  const operation = OPERATIONS_BY_CODE.get(question.operation);
  if (!operation) throw new Error('operation is required');
  const object = objectIn(fromJsonBytes(question.object), 'object');
  const argument = fromJsonBytes(question.argument);
  const rules = rulesFor(object);
  switch (operation) {
    case 'ReviseReplica':
      if (!Number.isInteger(argument) || Number(argument) < 0) throw new Error('argument must be a number of replicas');
      return rules.ReviseReplica(object, Number(argument));
    case 'InterpretReplica': {
      const demand = await rules.InterpretReplica(object);
      const hasRule = rules.InterpretReplica !== UNKNOWN_KIND.InterpretReplica;
      return hasRule && demand.replicas === 0 ? { ...demand, scaledToZero: true } : demand;
    }
    case 'Retain':
      return rules.Retain(object, objectIn(argument, 'argument'));
    case 'AggregateStatus': {
      if (!isList(argument) || !argument.every(isObject)) {
        throw new Error("argument must be a list of clusters' reports");
      }
      const aggregated = await rules.AggregateStatus(object, argument as ClusterReport[], now);
      return aggregated === object ? undefined : (objectAt(aggregated, 'status') ?? (objectAt(object, 'status') && {}));
    }
    default:
      return rules[operation](object);
  }
}
