import { wrongDeletions } from './deletions.ts';
import { wrongRevisions } from './revisions.ts';
import { unsettled } from './settlement.ts';
import { brokenWatches, staleWatchers } from './watches.ts';
import { lostWrites, storedRefusals } from './writes.ts';

/** Each promise, how much of the history put it to the test, and the violations. */
export function verdictsOn(history, { state, cameToRest }) {
  const { writes, watches, deletions } = history;
  const count = (outcome) => writes.filter((write) => write.outcome === outcome).length;
  const events = watches.flatMap((watch) => watch.events);
  const expiries = watches.filter(({ expired }) => expired).length;
  const revisions = new Set(events.map(({ revision }) => revision));
  const copies = Object.values(state.copies).flat();
  const stillBusy = cameToRest ? [] : [{ problem: 'it did not come to rest' }];
  return [
    ['acknowledged writes lost', `${count('acknowledged')} (and ${count('unknown')} unknown)`, lostWrites(history)],
    ['refused writes stored', `${count('refused')}`, storedRefusals(history)],
    [
      'gaps, repeats, wrong orders',
      `${events.length} events, ${expiries} lists after a 410`,
      [...brokenWatches(history), ...staleWatchers(history)],
    ],
    ['resourceVersions reused', `${revisions.size}`, wrongRevisions(history)],
    ['wrong deletions on members', `${deletions.length} deletions`, wrongDeletions(history)],
    [
      'unsettled at the end',
      `${state.bindings.length} bindings, ${copies.length} copies`,
      [...unsettled(state), ...stillBusy],
    ],
  ].map(([check, among, violations]) => ({ check, among, violations }));
}
