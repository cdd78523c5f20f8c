import type { Replies } from '@flotilla/api';
import { keyOf } from '@flotilla/model';
import { Api } from '../client/api.ts';
import { parseWorkloadName, type WorkloadOptions } from '../client/workload.ts';
import { counted, type OutputOptions, paint, print, styleOf, withNamespace } from '../output.ts';
import { type Cell, formatTable } from '../table.ts';

type Explanation = Replies['explain'];
type ClusterStory = Explanation['clusters'][number];

const POLICY = /^(polic(y|ies)|pp|propagationpolic(y|ies))(\.policy\.karmada\.io)?$/i;
const CLUSTER_POLICY = /^(cpp|clusterpropagationpolic(y|ies))(\.policy\.karmada\.io)?$/i;
/** Beyond this many, clusters with the same verdict and no copy share a row. */
const MOST_ROWS = 12;

const stateCell = (state: string | undefined): Cell => ({ text: state ?? '', style: styleOf(state) });

function story(title: string, { state, findings }: Pick<Explanation, 'state' | 'findings'>): string {
  const lines = findings.flatMap(({ message, advice }) => [
    `  ${paint(undefined, message)}`,
    ...(advice ? [`  ${paint('bold', `→ ${advice}`)}`] : []),
  ]);
  const reason = findings[0]?.reason === state ? '' : ` (${findings[0]?.reason ?? ''})`;
  return [`${paint('bold', title)}: ${paint(styleOf(state), state + reason)}`, ...lines].join('\n');
}

function folded<T extends { name: string; verdict: string }>(
  clusters: readonly T[],
  standsOut: (one: T) => boolean,
): T[] {
  if (clusters.length <= MOST_ROWS) return [...clusters];
  const rest = clusters.filter((one) => !standsOut(one));
  const groups = [...new Set(rest.map(({ verdict }) => verdict))].map((verdict) =>
    rest.filter((one) => one.verdict === verdict),
  );
  return [
    ...clusters.filter(standsOut),
    ...groups.map(([first, ...others]) => ({
      ...(first as T),
      name: `${first?.name ?? ''}${others.length > 0 ? ` and ${others.length} more` : ''}`,
    })),
  ];
}

export const readinessOf = ({ copy }: ClusterStory): string =>
  copy?.readyReplicas === undefined ? '' : `${copy.readyReplicas}/${copy.replicas ?? 0}`;

function clusterTable(clusters: readonly ClusterStory[], { output }: OutputOptions): string {
  const rows = folded(clusters, ({ chosen, copy }) => output === 'wide' || chosen || copy !== undefined).map(
    (cluster) => {
      const { name, chosen, replicas, verdict, copy } = cluster;
      const share = chosen ? String(replicas ?? 'whole') : '-';
      return [
        name,
        share,
        readinessOf(cluster),
        stateCell(copy?.state),
        copy?.overrides.join(',') ?? '',
        [verdict, copy?.message].filter(Boolean).join('; '),
      ];
    },
  );
  return formatTable(['CLUSTER', 'SHARE', 'READY', 'COPY', 'OVERRIDES', 'WHY'], rows);
}

function workloadSections(explanation: Explanation, options: OutputOptions) {
  const { workload, policies, clusters, binding, events } = explanation;
  const verdicts = policies.map(({ policy, holds, message }) => [
    `${policy.kind} ${keyOf(policy)}`,
    holds ? 'yes' : 'no',
    message,
  ]);
  const shown = options.output === 'wide' ? events : [];
  return [
    story(withNamespace(workload), explanation),
    verdicts.length > 0 && formatTable(['POLICY', 'HOLDS', 'WHY'], verdicts),
    binding?.origin === 'submitted' && `Its binding, ${binding.name}, was submitted, and needs no policy.`,
    Boolean(binding?.requiredBy.length) && `It follows ${binding?.requiredBy.join(', ') ?? ''}.`,
    clusters.length > 0 && clusterTable(clusters, options),
    shown.length > 0 &&
      formatTable(
        ['LAST SEEN', 'EVENT', 'MESSAGE'],
        shown.map((one) => [one.lastTimestamp, one.reason, one.message]),
      ),
  ];
}

function policySections(explanation: Replies['explain-policy']) {
  const { policy, templates, clusters, held } = explanation;
  const rows = templates.map(({ workload, holds, state, message }) => [
    withNamespace(workload),
    holds ? 'yes' : 'no',
    stateCell(state),
    message,
  ]);
  const unlisted = held - templates.filter(({ holds }) => holds).length;
  return [
    story(`${policy.kind} ${keyOf(policy)}`, explanation),
    rows.length > 0 && formatTable(['TEMPLATE', 'HELD', 'STATE', 'WHY'], rows),
    unlisted > 0 && `It holds ${counted(unlisted, 'more template')}.`,
    clusters.length > 0 &&
      formatTable(
        ['CLUSTER', 'ELIGIBLE', 'WHY'],
        folded(clusters, () => false).map((one) => [one.name, one.eligible ? 'yes' : 'no', one.verdict]),
      ),
  ];
}

export async function explain(words: string[], options: WorkloadOptions & OutputOptions): Promise<void> {
  const { kind, name } = parseWorkloadName(words);
  const api = await Api.open(options);
  const namespace = options.namespace ?? api.namespace;
  if (POLICY.test(kind) || CLUSTER_POLICY.test(kind)) {
    print(
      await api.ask('explain-policy', { namespace: POLICY.test(kind) ? namespace : '', name }),
      options,
      policySections,
    );
    return;
  }
  const explanation = await api.ask('explain', { kind, namespace, name });
  print(explanation, options, () => workloadSections(explanation, options));
  if (explanation.findings[0]?.reason === 'NotFound') process.exitCode = 1;
}
