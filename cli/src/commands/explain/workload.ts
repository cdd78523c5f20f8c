// `flotilla explain` of a workload.
import type { Replies } from '@flotilla/api';
import { keyOf } from '@flotilla/kube';
import { ageOf } from '@flotilla/kube/kind';
import { type OutputOptions, paint, printable, styleOf, withNamespace } from '../../terminal/output.ts';
import { formatTable } from '../../terminal/table.ts';
import { findingsSection, folded, stateCell } from './sections.ts';
import { serviceSections } from './service.ts';

type Explanation = Replies['explain'];
type ExplainedCluster = Explanation['clusters'][number];

export function readinessOf({ copy }: ExplainedCluster): string {
  const { replicas = 0, readyReplicas, lastSeen } = copy ?? {};
  if (!lastSeen) return readyReplicas === undefined ? '' : `${readyReplicas}/${replicas}`;
  const last =
    lastSeen.readyReplicas === undefined ? 'seen' : `was ${lastSeen.readyReplicas}/${lastSeen.replicas ?? replicas},`;
  return `${last} ${ageOf(lastSeen.time, Date.now())} ago`;
}

function clusterTable(clusters: readonly ExplainedCluster[], { output }: OutputOptions): string {
  const rows = folded(clusters, ({ chosen, copy }) => output === 'wide' || chosen || copy !== undefined).map(
    (cluster) => {
      const { name, chosen, replicas, verdict, remedyActions, copy } = cluster;
      const remedies = remedyActions && `a Remedy gives it ${remedyActions.join(', ')}`;
      const share = chosen ? String(replicas ?? 'whole') : '-';
      return [
        name,
        share,
        readinessOf(cluster),
        stateCell(copy?.state),
        copy?.overrides.join(',') ?? '',
        [verdict, copy?.message, remedies].filter(Boolean).join('; '),
      ];
    },
  );
  return formatTable(['CLUSTER', 'SHARE', 'READY', 'COPY', 'OVERRIDES', 'WHY'], rows);
}

const autoscalerSection = ({ autoscaler, state, details }: NonNullable<Explanation['autoscalers']>[number]): string =>
  [
    `${paint('bold', `${autoscaler.kind} ${autoscaler.name}`)}: ${paint(styleOf(state), state)}`,
    ...details.map((line) => `  ${paint(undefined, line)}`),
  ].join('\n');

export function workloadSections(explanation: Explanation, options: OutputOptions) {
  const { workload, policies, overrides, clusters, binding, autoscalers = [], events } = explanation;
  const verdicts = policies.map(({ policy, holds, message }) => [
    `${policy.kind} ${keyOf(policy)}`,
    holds ? 'yes' : 'no',
    message,
  ]);
  // Those that apply are named beside their copies.
  const idle = overrides
    .filter(({ holds }) => !holds)
    .map(({ policy, message }) => [`${policy.kind} ${keyOf(policy)}`, message]);
  const shown = options.output === 'wide' ? events : [];
  const ofReach = explanation.reachability ? serviceSections(explanation.reachability, options) : [];
  // For an export or an import, that includes what is wrong with its delivery.
  const isAboutReach = explanation.reachability?.service.kind === workload.kind;
  return [
    ...(isAboutReach ? ofReach : [findingsSection(withNamespace(workload), explanation)]),
    verdicts.length > 0 && formatTable(['POLICY', 'HOLDS', 'WHY'], verdicts),
    idle.length > 0 && formatTable(['OVERRIDE NOT APPLIED', 'WHY'], idle),
    binding?.origin === 'submitted' && printable(`Its binding, ${binding.name}, was submitted, and needs no policy.`),
    Boolean(binding?.requiredBy.length) && printable(`It follows ${binding?.requiredBy.join(', ') ?? ''}.`),
    clusters.length > 0 && clusterTable(clusters, options),
    ...autoscalers.map(autoscalerSection),
    ...(isAboutReach ? [] : ofReach),
    shown.length > 0 &&
      formatTable(
        ['LAST SEEN', 'EVENT', 'COUNT', 'MESSAGE'],
        shown.map((one) => [one.lastTimestamp, one.reason, String(one.count), one.message]),
      ),
  ];
}
