// What a run prints.
import { inspect } from 'node:util';
import { groupBy } from '@flotilla/base';
import { formatTable } from '../../cli/src/terminal/table.ts';
import { RECOVERY_LIMITS_MS } from './checks/availability.ts';

const EXAMPLES = 3;

export const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(1)} s`;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const spreadOf = (times) => (times.length > 0 ? [median(times), Math.max(...times)].map(seconds) : ['', '']);
const faultsIn = (waves) => waves.flatMap(({ faults }) => faults);

/** The lines for the last wave. */
export function progressOf(waves, total) {
  const { faults, recovery } = waves.at(-1);
  const before = faultsIn(waves).length - faults.length;
  const lines = faults.map(({ name, victim, startedAt, endedAt }, index) => {
    const [number, time] = [String(before + index + 1).padStart(4), new Date(startedAt).toISOString().slice(11, 19)];
    return `${number}/${total} ${time} ${name} (${victim}), for ${seconds(endedAt - startedAt)}`;
  });
  const resumed = Object.entries(recovery).map(([work, time]) => `${work} after ${seconds(time)}`);
  return [...lines, `     resumed: ${resumed.join(', ')}`].join('\n');
}

function faultTable(waves) {
  const rows = [...groupBy(faultsIn(waves), ({ name }) => name)].map(([name, ofKind]) => [
    name,
    String(ofKind.length),
    ...spreadOf(ofKind.flatMap(({ cost }) => cost ?? [])),
  ]);
  return formatTable(['FAULT', 'TIMES', 'FROM THE KILL UNTIL AN EDIT IS ON THE MEMBERS', 'AT MOST'], rows.sort());
}

const recoveryTable = (waves) =>
  formatTable(
    ['RESUMED', 'MEDIAN', 'SLOWEST', 'LIMIT'],
    Object.entries(RECOVERY_LIMITS_MS).map(([work, limit]) => [
      work,
      ...spreadOf(waves.map(({ recovery }) => recovery[work])),
      seconds(limit),
    ]),
  );

const verdictTable = (verdicts) =>
  formatTable(
    ['CHECK', 'FOUND', 'AMONG'],
    verdicts.map(({ check, violations, among }) => [check, String(violations.length), among]),
  );

const evidenceIn = (verdicts) =>
  verdicts
    .flatMap(({ violations }) => violations.slice(0, EXAMPLES))
    .map((violation) => inspect(violation, { depth: 4, breakLength: 120 }))
    .join('\n');

export const reportOn = (waves, verdicts) =>
  [faultTable(waves), recoveryTable(waves), verdictTable(verdicts), evidenceIn(verdicts)].join('\n\n').trimEnd();
