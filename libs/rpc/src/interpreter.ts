import type { ObjectType } from '@flotilla/kube';
import { bundledRulesFor, completed, type Interpreter, interpreterOf } from '@flotilla/rules';
import { customRulesIn, type Ports } from '@flotilla/runtime';
import { remoteInterpreter } from './interpreter-client.ts';
import { eitherInterpreter } from './questions.ts';
import type { Call, RpcClient } from './transport.ts';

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
  return eitherInterpreter(
    interpreterOf(bundledOnly, () => clock.now()),
    remoteInterpreter(ports, rpc, address, onBehalfOf),
    (type) => !cache.isFilled || customRulesFor(type).length > 0,
  );
}
