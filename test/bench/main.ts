// npm run bench -- [--only SUITE,...] [--json FILE] [--plot FILE] [--workloads N] [--churn-minutes N] [--profile DIR]
//   [--clusters N] [--baseline CHECKOUT]
import { existsSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { commandIn } from '../released/interfaces/index.ts';
import { agents } from './agents.ts';
import { autoscalers } from './autoscalers.ts';
import { breadth } from './breadth.ts';
import { consolePages } from './console.ts';
import { decisions } from './decisions.ts';
import { delivery } from './delivery.ts';
import { endpoints } from './endpoints.ts';
import { fairness } from './fairness.ts';
import { handover } from './handover.ts';
import { plotOf } from './plot.ts';
import { recordProfiles } from './profile.ts';
import { quotas } from './quotas.ts';
import { replicas } from './replicas.ts';
import { showProgress, tableOf } from './report.ts';
import { scale } from './scale.ts';
import { search } from './search.ts';
import { submissions } from './submissions.ts';

const SUITES = {
  decisions,
  submissions,
  delivery,
  endpoints,
  fairness,
  replicas,
  handover,
  agents,
  autoscalers,
  quotas,
  search,
  console: consolePages,
  breadth,
  scale,
};
const text = (fallback) => ({ type: 'string', default: fallback });
const { values: options } = parseArgs({
  options: {
    only: text(Object.keys(SUITES).join()),
    json: text('bench.json'),
    plot: text(''),
    profile: text(''),
    baseline: text(''),
    workloads: text('50000'),
    clusters: text('1000'),
    'churn-minutes': text('10'),
  },
});
const chosen = options.only.split(',');
const [workloads, clusters, churnMinutes] = [options.workloads, options.clusters, options['churn-minutes']].map(Number);
if (
  !chosen.every((name) => Object.hasOwn(SUITES, name)) ||
  !(workloads % 100 === 0 && workloads > 0 && Number.isInteger(clusters) && clusters > 0 && churnMinutes > 0)
) {
  console.error(
    `--only takes ${Object.keys(SUITES).join(', ')}; --workloads hundreds; --clusters and --churn-minutes a number`,
  );
  process.exit(2);
}

const machine = { cpu: cpus()[0].model, cores: cpus().length, node: process.version };
const results = { machine, figures: [], series: {} };
// Also when it is interrupted, since a run is long.
process.on('exit', () => writeFileSync(options.json, `${JSON.stringify(results, undefined, 2)}\n`));
const cleanups = [];
async function cleanUp() {
  while (cleanups.length > 0) await cleanups.pop()();
}
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void cleanUp().then(() => process.exit(130)));

for (const suite of chosen) {
  const bench = {
    workloads,
    clusters,
    churnMinutes,
    profile: options.profile && join(options.profile, `${suite}-${Date.now()}`),
    baseline: options.baseline && commandIn(resolve(options.baseline)),
    cleanUp,
    defer: (cleanup) => cleanups.push(cleanup),
    progress: (step, done, total) => showProgress(`${suite}: ${step}`, done, total),
    record: (name, value, unit, reach) => results.figures.push({ suite, name, value, unit, reach }),
    series: (name, points) => (results.series[name] = points),
  };
  try {
    await SUITES[suite](bench);
    await cleanUp();
    if (bench.profile && existsSync(bench.profile)) recordProfiles(bench);
  } catch (error) {
    console.error(`\n${suite} failed:`, error);
    process.exitCode = 1;
  }
  await cleanUp();
}
if (options.plot) writeFileSync(options.plot, plotOf(results.series));
showProgress(`The figures are also in ${options.json}.\n`);
console.log(tableOf(results.figures));
// Watches are still open.
process.exit();
