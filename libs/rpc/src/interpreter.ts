import { mapValues } from '@flotilla/base/json';
import { messageOf } from '@flotilla/base';
import type { KubeObject, ObjectType } from '@flotilla/kube';
import { bundledRulesFor, completed, type Interpreter, interpreterOf } from '@flotilla/rules';
import { customRulesIn, type Ports } from '@flotilla/runtime';
import { remoteInterpreter, ruleFailure } from './interpreter-client.ts';
import type { Call, RpcClient } from './transport.ts';

type Operation = (object: KubeObject, argument: unknown) => Promise<unknown>;

const bundledOnly = (type: ObjectType) => completed(bundledRulesFor(type) ?? {});

/** Runs the bundled rules itself, and calls the interpreter service only about a kind that has a script or a webhook. */
export function openInterpreter(
  ports: Ports<'cache' | 'tasks' | 'clock'>,
  rpc: RpcClient,
  address: string | (() => string),
  onBehalfOf?: Call,
): Interpreter {
  const { cache, clock } = ports;
  const customRulesFor = customRulesIn(cache);
  const [local, remote] = [
    interpreterOf(bundledOnly, () => clock.now()),
    remoteInterpreter(ports, rpc, address, onBehalfOf),
  ] as unknown as Record<string, Operation>[];
  const operations = mapValues(local ?? {}, (runHere, name): Operation => (object, argument) => {
    if (!cache.isFilled || customRulesFor(object).length > 0) return (remote?.[name] as Operation)(object, argument);
    return runHere(object, argument).catch((cause: unknown) => {
      // A bundled rule is pure, so what it refuses once it always will.
      throw ruleFailure(name, object, { error: messageOf(cause), final: true });
    });
  });
  return operations as unknown as Interpreter;
}
