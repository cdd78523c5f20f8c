import { assessPod } from '@flotilla/assess';
import { listAt, numberAt, stringAt, valueAt } from '@flotilla/base/json';
import { withMarks } from '@flotilla/kube';
import { ageOf } from '@flotilla/kube/kind';
import { findPods, type MemberPod, type PodOptions } from '../client/pods.ts';
import type { CommandSpec } from '../command-line/command.ts';
import { type OutputOptions, print } from '../terminal/output.ts';
import { formatTable } from '../terminal/table.ts';
import { allNamespacesFlag, outputFlag, podFlags } from './flags.ts';

function columnsOf(
  { cluster, pod }: MemberPod,
  { allNamespaces, output }: PodOptions & OutputOptions,
): Record<string, string> {
  const statuses = listAt(pod, 'status', 'containerStatuses');
  return {
    CLUSTER: cluster,
    ...(allNamespaces && { NAMESPACE: pod.metadata.namespace ?? '' }),
    NAME: pod.metadata.name,
    READY: `${statuses.filter((one) => valueAt(one, 'ready') === true).length}/${listAt(pod, 'spec', 'containers').length}`,
    STATUS: assessPod(pod).reason,
    RESTARTS: String(statuses.reduce<number>((sum, one) => sum + (numberAt(one, 'restartCount') ?? 0), 0)),
    AGE: ageOf(pod.metadata.creationTimestamp, Date.now()),
    ...(output === 'wide' && {
      IP: stringAt(pod, 'status', 'podIP') ?? '<none>',
      NODE: stringAt(pod, 'spec', 'nodeName') ?? '<none>',
    }),
  };
}

async function showPods(words: string[], options: PodOptions & OutputOptions): Promise<void> {
  const { pods } = await findPods(words, options);
  const items = pods.map(({ cluster, pod }) =>
    withMarks({ ...pod, apiVersion: 'v1', kind: 'Pod' }, { annotations: { 'flotilla.dev/cluster': cluster } }),
  );
  const rows = pods.map((one) => columnsOf(one, options));
  if (rows.length === 0 && (options.output ?? 'wide') === 'wide') return;
  print({ apiVersion: 'v1', kind: 'List', items }, options, () => [
    formatTable(
      Object.keys(rows[0] ?? {}),
      rows.map((row) => Object.values(row)),
    ),
  ]);
}

export const podsCommand: CommandSpec = {
  usage: 'pods [kind/name...]',
  description: 'list pods across clusters',
  flags: [allNamespacesFlag, outputFlag('wide'), ...podFlags],
  examples: ['deployment/web -n shop', '-A --cluster east'],
  run: showPods,
};
