import {
  type ClusterReport,
  isList,
  isObject,
  type KubeObject,
  messageOf,
  objectAt,
  type Operation,
  stringAt,
} from '@flotilla/model';
import { fromJsonBytes, Interpret, OPERATION_CODES, type wire, type RpcHost, toJsonBytes } from '@flotilla/rpc';
import { Ownership, type Runtime } from '@flotilla/runtime';
import { interpretationOf } from './interpret.ts';

const OPERATIONS = new Map<unknown, Operation>(
  Object.entries(OPERATION_CODES).map(([name, code]) => [code, name as Operation]),
);

function asObject(value: unknown, field: string): KubeObject {
  if (stringAt(value, 'apiVersion') && stringAt(value, 'kind') && objectAt(value, 'metadata')) {
    return value as KubeObject;
  }
  throw new Error(`${field} must be a JSON object with apiVersion, kind and metadata`);
}

function resultOf(question: wire.Question): unknown {
  const operation = OPERATIONS.get(question.operation);
  if (!operation) throw new Error('operation is required');
  const object = asObject(fromJsonBytes(question.object), 'object');
  const argument = fromJsonBytes(question.argument);
  const rules = interpretationOf(object);
  switch (operation) {
    case 'ReviseReplica':
      if (!Number.isInteger(argument) || Number(argument) < 0) throw new Error('argument must be a number of replicas');
      return rules.ReviseReplica(object, Number(argument));
    case 'Retain':
      return rules.Retain(object, asObject(argument, 'argument'));
    case 'AggregateStatus':
      if (!isList(argument) || !argument.every(isObject)) {
        throw new Error("argument must be a list of clusters' reports");
      }
      return rules.AggregateStatus(object, argument as ClusterReport[]);
    default:
      return rules[operation](object);
  }
}

function answer(question: wire.Question) {
  try {
    return { result: toJsonBytes(resultOf(question)) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

export async function startInterpreter(runtime: Runtime, host: RpcHost): Promise<void> {
  const { cache } = runtime;
  await Ownership.start(runtime, 'interpreter', 0, host.address);
  host.handle(Interpret, async ({ questions = [], leastRevision = 0 }, { signal }) => {
    await cache.reached(leastRevision, signal);
    return { answers: questions.map(answer), rulesRevision: cache.revision };
  });
}
