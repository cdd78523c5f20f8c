// What a run prints.
import { inspect } from 'node:util';
import { formatTable } from '../../cli/src/terminal/table.ts';
import { groupBy } from './checks/group.ts';

const EXAMPLES = 3;

export const seconds = (milliseconds) => `${(milliseconds / 1000).toFixed(1)} s`;

export function progressLine({ name, victim, startedAt, endedAt, cost, recovery }, number, total) {
  const time = new Date(startedAt).toISOString().slice(11, 19);
  const timing = cost === undefined ? '' : `; an edit took ${seconds(cost)} from the kill`;
  const outcome = `lasted ${seconds(endedAt - startedAt)}${timing}; all well ${seconds(recovery)} after its wave`;
  return `${String(number).padStart(3)}/${total} ${time} ${name} (${victim}): ${outcome}`;
}

export function faultTable(faults) {
  const rows = [...groupBy(faults, ({ name }) => name)].map(([name, ofKind]) => [
    name,
    String(ofKind.length),
    ofKind.flatMap(({ cost }) => (cost === undefined ? [] : seconds(cost))).join(', '),
  ]);
  return formatTable(['FAULT', 'TIMES', 'FROM THE KILL UNTIL AN EDIT IS ON THE MEMBERS'], rows.sort());
}

export const verdictTable = (verdicts) =>
  formatTable(
    ['CHECK', 'FOUND', 'AMONG'],
    verdicts.map(({ check, violations, among }) => [check, String(violations.length), among]),
  );

export const evidenceIn = (verdicts) =>
  verdicts
    .flatMap(({ violations }) => violations.slice(0, EXAMPLES))
    .map((violation) => inspect(violation, { depth: 4, breakLength: 120 }))
    .join('\n');
