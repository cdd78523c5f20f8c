// Each promise, how much of the history put it to the test, and the violations.
import { failedRequests, needlessFailures, slowRecoveries } from './availability.ts';
import { wrongDeletions } from './deletions.ts';
import { membersLostDuring, repeatedJobs } from './jobs.ts';
import { isFirm, unorderable } from './linearizability.ts';
import { exceededQuotas } from './quota.ts';
import { wrongRevisions } from './revisions.ts';
import { unsettled } from './settlement.ts';
import { secondStageIn, skippedStages } from './stages.ts';
import { ageOf, untrueReports } from './status.ts';
import { brokenWatches, staleWatchers } from './watches.ts';
import { lostWrites, storedRefusals } from './writes.ts';

const verdict = (check, violations, ...among) => ({ check, violations, among: among.join(', ') });
const count = (items, test) => items.filter(test).length;
const distinct = (items, field) => new Set(items.map((item) => item[field])).size;
const eventsIn = (watches) => watches.flatMap(({ events }) => events);

/** Those that can also be given for a run that has stalled. */
export function verdictsSoFar(history) {
  const { operations, watches, jobs, reports, waves } = history;
  const [events, charges] = [watches, history.quotaWatches].map(eventsIn);
  const oldest = reports.reduce((most, report) => Math.max(most, ageOf(report, history.counts)), 0);
  return [
    verdict(
      'registers not linearizable',
      unorderable(history),
      `${distinct(operations, 'key')} registers`,
      `${count(operations, isFirm)} answers`,
      `${count(operations, ({ isInDoubt }) => isInDoubt)} more with a warning`,
    ),
    verdict(
      'gaps, repeats, wrong orders',
      brokenWatches(history),
      `${events.length} events`,
      `${count(watches, ({ expired }) => expired)} lists after a 410`,
    ),
    verdict('resourceVersions reused or lowered', wrongRevisions(history), distinct(events, 'revision')),
    verdict(
      'quota exceeded',
      [...exceededQuotas(history)],
      `${charges.length} changes`,
      `${count(charges, ({ isRefused }) => isRefused)} while refused`,
    ),
    verdict(
      'Jobs run twice',
      repeatedJobs(history),
      `${jobs.length} Jobs`,
      `${count(jobs, (job) => membersLostDuring(job, history).length === 0)} with both members Ready`,
    ),
    verdict(
      'untrue status',
      untrueReports(history),
      `${reports.length} reports`,
      `${count(reports, ({ health }) => health === 'Unknown')} Unknown`,
      `the oldest ${Math.round(oldest / 1000)} s`,
    ),
    verdict('slow recoveries', slowRecoveries(history), `${waves.length} waves`),
  ];
}

export function verdictsAtEnd(history, { state, cameToRest }) {
  const withOutcome = (wanted) => count(history.writes, ({ outcome }) => outcome === wanted);
  return [
    verdict(
      'acknowledged writes lost',
      lostWrites(history),
      withOutcome('acknowledged'),
      `${withOutcome('unknown')} more unknown`,
    ),
    verdict('refused writes stored', storedRefusals(history), withOutcome('refused')),
    verdict('wrong deletions on members', wrongDeletions(history), `${history.deletions.length} deletions`),
    verdict(
      'stages skipped',
      skippedStages(history),
      `${distinct(history.arrivals, 'image')} versions`,
      `${distinct(secondStageIn(history), 'image')} in the second stage`,
    ),
    verdict('needless failures', needlessFailures(history), `${failedRequests(history).length} failed requests`),
    verdict(
      'unsettled at the end',
      [...unsettled(state), ...staleWatchers(history), ...(cameToRest ? [] : [{ problem: 'it did not come to rest' }])],
      `${state.bindings.length} bindings`,
      `${Object.values(state.copies).flat().length} copies`,
    ),
  ];
}
