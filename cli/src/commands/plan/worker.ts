// The process that makes one preview for the api service. It reads an action and then the state, as JSON lines.
import type { Action } from '@flotilla/actions';
import type { PlanWorkerReply } from '@flotilla/api';
import { FlotillaError } from '@flotilla/base';
import { parseJson } from '@flotilla/base/json';
import { linesOf } from '@flotilla/kube-client';
import { planAction } from './action.ts';
import { storedObjectsIn } from './stored-objects.ts';

process.once('disconnect', () => process.exit());

async function answer(): Promise<PlanWorkerReply> {
  const lines = linesOf(process.stdin);
  const action = parseJson((await lines.next()).value ?? '') as Action;
  try {
    return { plan: await planAction(action, await storedObjectsIn(lines)) };
  } catch (error) {
    if (!(error instanceof FlotillaError)) throw error;
    return { failure: error.message };
  }
}

process.send?.(await answer());
