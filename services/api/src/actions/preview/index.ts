// Previews, one at a time. The plan itself is made elsewhere, by the services on a copy of the store.
import type { Action } from '@flotilla/actions';
import { FlotillaError, unlessAborted, withTimeout } from '@flotilla/base';
import type { Ports } from '@flotilla/runtime';
import type { QueryContext } from '../../admin/context.ts';
import type { Preview } from '../schemas.ts';
import type { Planner } from './planner.ts';
import { stateFor } from './state.ts';
import { shownTo } from './shown.ts';

/** It includes the wait for a turn, and is less than a client waits for a reply. */
const PREVIEW_TIMEOUT_MS = 25_000;
const MAX_OPEN_PREVIEWS = 4;

export function openPreviews({ clock }: Ports<'clock'>, planner: Planner | undefined) {
  let [open, last] = [0, Promise.resolve<unknown>(undefined)];

  function inTurn<T>(task: () => Promise<T>): Promise<T> {
    open++;
    const result = last.then(task).finally(() => open--);
    last = result.catch(() => undefined);
    return result;
  }

  /** `decide` is asked when the turn comes, so that the action and the state are of one moment. */
  return async (decide: () => Action, context: QueryContext, wanted: AbortSignal): Promise<Preview> => {
    if (!planner) return { unavailable: 'this server makes no plans' };
    if (open >= MAX_OPEN_PREVIEWS) return { unavailable: `${MAX_OPEN_PREVIEWS} other previews are being made` };
    const preview = await withTimeout(clock, PREVIEW_TIMEOUT_MS, wanted, (signal) => {
      const making = inTurn(async (): Promise<Preview> => {
        signal.throwIfAborted();
        const action = decide();
        try {
          const plan = await planner(action, await stateFor(action, context), signal);
          return { plan: shownTo(context, action, plan) };
        } catch (error) {
          if (!(error instanceof FlotillaError)) throw error;
          return { unavailable: error.message };
        }
      });
      return unlessAborted(making, signal);
    });
    return preview ?? { unavailable: `the plan was not ready in ${PREVIEW_TIMEOUT_MS / 1000} s` };
  };
}
