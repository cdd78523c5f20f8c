const BAR = 24;
let lastStep;

/** One line that is rewritten on a terminal, and elsewhere a line for each step. */
export function showProgress(step, done, total) {
  if (process.stderr.isTTY) {
    const filled = Math.min(Math.round((BAR * done) / total), BAR);
    const bar = total ? ` [${'#'.repeat(filled).padEnd(BAR)}] ${done} of ${total}` : '';
    process.stderr.write(`\r\x1b[K${step}${bar}`);
  } else if (step !== lastStep) console.error(step);
  lastStep = step;
}

const shown = (value) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

export function tableOf(figures) {
  const rows = figures.map(({ name, value, unit, reach }) => {
    const { least = -Infinity, most = Infinity } = reach ?? {};
    const goal = most < Infinity ? `at most ${shown(most)}` : `at least ${shown(least)}`;
    const verdict = value >= least && value <= most ? 'met' : 'MISSED';
    return [name, `${shown(value)} ${unit}`, ...(reach ? [goal, verdict] : ['', ''])];
  });
  const all = [['FIGURE', 'MEASURED', 'GOAL', ''], ...rows];
  const widths = all[0].map((_, column) => Math.max(...all.map((row) => row[column].length)));
  const lineOf = (row) => row.map((cell, column) => cell.padEnd(widths[column])).join('  ');
  return all.map((row) => lineOf(row).trimEnd()).join('\n');
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
