import { retaint } from '@flotilla/actions';
import { describeObstacle, holdingOn, isAwaitedByDrain, obstacleToDrain } from '@flotilla/assess';
import { FlotillaError } from '@flotilla/base';
import { stringifyJson } from '@flotilla/base/json';
import { BINDING_KINDS, EVICTING } from '@flotilla/kinds/binding';
import { type Cluster, executionNamespace } from '@flotilla/kinds/cluster';
import { bindingKeyOf, Work } from '@flotilla/kinds/work';
import { conditionOf, keyOf } from '@flotilla/kube';
import { Api, poll } from '../../client/api.ts';
import type { KubeconfigChoice } from '../../client/kubeconfig.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { durationFlag } from '../../command-line/flag.ts';
import { describeObject } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';
import { kubeconfigFlags } from '../flags.ts';
import { dryRun, dryRunFlag, type DryRunOptions } from '../plan/dry-run.ts';

/** Each look lists every binding. */
const PROGRESS_INTERVAL_MS = 1000;

async function cordon(name: string, options: KubeconfigChoice & DryRunOptions): Promise<void> {
  const api = await Api.open(options);
  if (options.dryRun) return dryRun(api, { cluster: name, verb: 'cordon' });
  await retaint(api, name, 'cordon');
  console.log(`cluster "${name}" is cordoned`);
}

async function uncordon(name: string, options: KubeconfigChoice & DryRunOptions): Promise<void> {
  const api = await Api.open(options);
  if (options.dryRun) return dryRun(api, { cluster: name, verb: 'uncordon' });
  await retaint(api, name, 'uncordon');
  console.log(`cluster "${name}" is uncordoned`);
}

/** The workloads that are still there, and are to leave. */
async function remainingOn(api: Api, cluster: Cluster) {
  const { name } = cluster.metadata;
  const bindings = (await Promise.all(BINDING_KINDS.map((kind) => api.list(kind)))).flat();
  const works = new Map((await api.list(Work, executionNamespace(name))).map((work) => [bindingKeyOf(work), work]));
  return bindings
    .filter(
      (binding) => holdingOn(name, binding, works.get(keyOf(binding.metadata))) && isAwaitedByDrain(binding, name),
    )
    .map((binding) => ({ binding, obstacle: obstacleToDrain(binding, cluster) }));
}

async function drain(
  name: string,
  options: KubeconfigChoice & DryRunOptions & { readonly wait: number },
): Promise<void> {
  const api = await Api.open(options);
  if (options.dryRun) return dryRun(api, { cluster: name, verb: 'drain' });
  const cluster = await retaint(api, name, 'drain');
  console.log(`cluster "${name}" is cordoned, and its workloads are leaving`);
  if (options.wait === 0) return;

  let remaining: Awaited<ReturnType<typeof remainingOn>> = [];
  const seen = new Set<string>();
  let [shown, lastObstacles] = ['', ''];
  const look = async () => {
    remaining = await remainingOn(api, cluster);
    for (const { binding } of remaining) seen.add(keyOf(binding.metadata));
    const stuck = remaining.filter(({ obstacle }) => obstacle);
    const line = `${seen.size - remaining.length} of ${seen.size} have left${stuck.length > 0 ? `, and ${stuck.length} cannot` : ''}`;
    if (line !== shown && seen.size > 0) console.log((shown = line));
    // Twice in a row, since one may only be waiting for the rest of its affinity group.
    const obstacles = stringifyJson(remaining.map(({ obstacle }) => obstacle ?? null));
    const isOver = remaining.length === 0 || (stuck.length === remaining.length && obstacles === lastObstacles);
    lastObstacles = obstacles;
    return isOver;
  };
  await poll(options.wait, look, PROGRESS_INTERVAL_MS);
  if (remaining.length === 0) {
    console.log(`cluster "${name}" is drained`);
    return;
  }

  const rows = remaining.map(({ binding, obstacle }) => [
    binding.metadata.namespace ?? '',
    describeObject(binding.spec.resource),
    obstacle ? describeObstacle(obstacle) : (conditionOf(binding, EVICTING)?.message ?? 'its copy is being removed'),
  ]);
  console.log(formatTable(['NAMESPACE', 'WORKLOAD', 'WHY IT IS STILL THERE'], rows));
  const advice = `The drain goes on; flotilla uncordon ${name} calls it off`;
  throw new FlotillaError(
    'ServiceUnavailable',
    `cluster "${name}" still has ${rows.length} of its workloads. ${advice}`,
  );
}

export const cordonCommand: CommandSpec = {
  usage: 'cordon <cluster>',
  description: 'keep new workloads off a cluster',
  flags: [dryRunFlag, ...kubeconfigFlags],
  examples: ['east'],
  run: cordon,
};

export const uncordonCommand: CommandSpec = {
  usage: 'uncordon <cluster>',
  description: 'open a cluster again, and call off its drain',
  flags: [dryRunFlag, ...kubeconfigFlags],
  examples: ['east'],
  run: uncordon,
};

export const drainCommand: CommandSpec = {
  usage: 'drain <cluster>',
  description: "move a cluster's workloads, each once its replacement is healthy",
  flags: [
    durationFlag('--wait', 'how long to wait for its workloads to leave; 0 does not', 30 * 60_000),
    dryRunFlag,
    ...kubeconfigFlags,
  ],
  examples: ['east', 'east --dry-run', 'east --wait 0'],
  run: drain,
};
