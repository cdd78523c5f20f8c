// How a plan bears on what has been changed on the members.
import { jsonEqual } from '@flotilla/base/json';
import { describeFieldsOf } from '@flotilla/kinds/work';
import { withNamespace } from '../../terminal/output.ts';
import type { Copy, FleetState } from './fleet-state.ts';

function* notesOn(cluster: string, was: Copy, is: Copy): Iterable<string> {
  if (is.suspended || jsonEqual(was.manifest, is.manifest)) return;
  if (was.scaledTo !== undefined && is.replicas && is.replicas !== was.replicas) {
    yield `Its replicas on ${cluster} are set there, so the new count has no effect.`;
  }
  if (was.drifted?.deleted) yield `It was deleted on ${cluster}, and would be created again.`;
  if (was.drifted?.fields) yield `Changes made on ${cluster} would be undone: ${describeFieldsOf(was.drifted.fields)}.`;
}

export const notesOnMemberChanges = (before: FleetState, after: FleetState): string[] =>
  [...before].flatMap(([key, { workload, copies }]) =>
    [...copies].flatMap(([cluster, was]) => {
      const is = after.get(key)?.copies.get(cluster);
      return is ? [...notesOn(cluster, was, is)].map((note) => `${withNamespace(workload)}: ${note}`) : [];
    }),
  );
