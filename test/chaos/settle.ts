// The end of a run: with no faults and no writes, all must come to rest.
import { isDeepStrictEqual } from 'node:util';
import * as make from '../support/objects.ts';
import { until } from '../support/until.ts';
import { unsettled } from './checks/settlement.ts';
import { observationOf } from './history.ts';
import { BINDINGS, DEPLOYMENTS, NAMESPACE, POLICIES } from './load/kinds.ts';

const QUIET_MS = 2000;

export async function stateOf({ control, members }) {
  const [templates, policies, bindings, allWorks] = await Promise.all(
    [DEPLOYMENTS, POLICIES, BINDINGS, make.works].map((like) => control.list(like)),
  );
  const works = allWorks.filter(({ spec }) => spec.workload.manifests[0].metadata.namespace === NAMESPACE);
  const copies = await Promise.all(members.map(async (member) => [member.name, await member.list(DEPLOYMENTS)]));
  return { templates, policies, bindings, works, copies: Object.fromEntries(copies) };
}

/** Waits for a state that is right and stays the same, and completes the history with it, or with the last there was. */
export async function settle(stack, history) {
  let [previous, state] = [];
  async function isAtRest() {
    [previous, state] = [state, await stateOf(stack)];
    return unsettled(state).length === 0 && isDeepStrictEqual(state, previous);
  }
  const cameToRest = await until('all is at rest', isAtRest, { intervalMs: QUIET_MS }).catch((error) => {
    if (!state) throw error;
    return false;
  });
  history.final = [...state.templates, ...state.policies, ...state.bindings].map(observationOf);
  history.deletions = stack.members.flatMap((member) => member.deletions());
  history.arrivals = stack.members.flatMap((member) => member.arrivals());
  return { state, cameToRest };
}
