// From a question on the wire to its answer.
import { isList, isObject, objectAt, stringAt } from '@flotilla/base/json';
import type { ClusterReport } from '@flotilla/kinds/binding';
import type { Operation } from '@flotilla/kinds/customization';
import type { KubeObject } from '@flotilla/kube';
import { DEFINED_OPERATIONS, fromJsonBytes, OPERATION_CODES, type wire } from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';

const OPERATIONS_BY_CODE = new Map<unknown, Operation>(
  Object.entries(OPERATION_CODES).map(([name, code]) => [code, name as Operation]),
);

function objectIn(value: unknown, field: string): KubeObject {
  if (stringAt(value, 'apiVersion') && stringAt(value, 'kind') && objectAt(value, 'metadata')) {
    return value as KubeObject;
  }
  throw new Error(`${field} must be a JSON object with apiVersion, kind and metadata`);
}

export async function resultOf(question: wire.Question, interpreter: Interpreter): Promise<unknown> {
  if (question.operation === DEFINED_OPERATIONS) {
    return interpreter.definedOperations(objectIn(fromJsonBytes(question.object), 'object'));
  }
  const operation = OPERATIONS_BY_CODE.get(question.operation);
  if (!operation) throw new Error('operation is required');
  const object = objectIn(fromJsonBytes(question.object), 'object');
  const argument = fromJsonBytes(question.argument);
  switch (operation) {
    case 'ReviseReplica':
      if (!Number.isInteger(argument) || Number(argument) < 0) throw new Error('argument must be a number of replicas');
      return interpreter.ReviseReplica(object, Number(argument));
    case 'Retain':
      return interpreter.Retain(object, objectIn(argument, 'argument'));
    case 'AggregateStatus':
      if (!isList(argument) || !argument.every(isObject)) {
        throw new Error("argument must be a list of clusters' reports");
      }
      return interpreter.AggregateStatus(object, argument as ClusterReport[]);
    default:
      return interpreter[operation](object);
  }
}
