import { describeObstacle, holdingOn, isAwaitedByDrain, obstacleToDrain } from '@flotilla/assess';
import { FlotillaError, hasCode, retryingRaces } from '@flotilla/base';
import { stringifyJson } from '@flotilla/base/json';
import { BINDING_KINDS, EVICTING } from '@flotilla/kinds/binding';
import { Cluster, CORDONED_TAINT, DRAINING_TAINT, executionNamespace, type Taint } from '@flotilla/kinds/cluster';
import { bindingKeyOf, Work } from '@flotilla/kinds/work';
import { conditionOf, keyOf } from '@flotilla/kube';
import { Api, poll } from '../../client/api.ts';
import type { KubeconfigChoice } from '../../client/kubeconfig.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { durationFlag } from '../../command-line/flag.ts';
import { describeObject } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';
import { kubeconfigFlags } from '../flags.ts';

const CORDONED: Taint = { key: CORDONED_TAINT, effect: 'NoSchedule' };
export const DRAINING: Taint = { key: DRAINING_TAINT, effect: 'NoExecute' };
/** Each look lists every binding. */
const PROGRESS_INTERVAL_MS = 1000;

const isAmong = (taints: readonly Taint[]) => (taint: Taint) => taints.some(({ key }) => key === taint.key);

function editTaints(api: Api, name: string, edit: (taints: readonly Taint[]) => Taint[]): Promise<Cluster> {
  async function attempt() {
    const cluster = await api.get(Cluster, { name });
    if (!cluster) throw new FlotillaError('NotFound', `there is no cluster "${name}"`);
    const taints = edit(cluster.spec.taints ?? []);
    const change = {
      metadata: { resourceVersion: cluster.metadata.resourceVersion },
      spec: { taints: taints.length > 0 ? taints : null },
    };
    return api.patch(Cluster, { name }, change);
  }
  return retryingRaces(attempt, (error) => hasCode(error, 'Conflict'));
}

const adding =
  (...added: Taint[]) =>
  (taints: readonly Taint[]) => [...taints, ...added.filter((taint) => !isAmong(taints)(taint))];

async function cordon(name: string, options: KubeconfigChoice): Promise<void> {
  await editTaints(await Api.open(options), name, adding(CORDONED));
  console.log(`cluster "${name}" is cordoned`);
}

async function uncordon(name: string, options: KubeconfigChoice): Promise<void> {
  await editTaints(await Api.open(options), name, (taints) =>
    taints.filter((one) => !isAmong([CORDONED, DRAINING])(one)),
  );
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

async function drain(name: string, options: KubeconfigChoice & { readonly wait: number }): Promise<void> {
  const api = await Api.open(options);
  const cluster = await editTaints(api, name, adding(CORDONED, DRAINING));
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
  flags: kubeconfigFlags,
  examples: ['east'],
  run: cordon,
};

export const uncordonCommand: CommandSpec = {
  usage: 'uncordon <cluster>',
  description: 'open a cluster again, and call off its drain',
  flags: kubeconfigFlags,
  examples: ['east'],
  run: uncordon,
};

export const drainCommand: CommandSpec = {
  usage: 'drain <cluster>',
  description: "move a cluster's workloads, each once its replacement is healthy",
  flags: [
    durationFlag('--wait', 'how long to wait for its workloads to leave; 0 does not', 30 * 60_000),
    ...kubeconfigFlags,
  ],
  examples: ['east', 'east --wait 0'],
  run: drain,
};
