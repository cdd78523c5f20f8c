import type { Replies } from '@flotilla/api';
import { AUTOSCALER_KINDS } from '@flotilla/kinds/cron-federated-hpa';
import { targetOf } from '@flotilla/kinds/federated-hpa';
import { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { OVERRIDE_KINDS } from '@flotilla/kinds/override-policy';
import { POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { groupKindOf, keyOf, type KubeObject } from '@flotilla/kube';
import { ageOf, type Kind, parseWrittenKind, typeOf } from '@flotilla/kube/kind';
import { pathOf } from '@flotilla/kube-client';
import { Api } from '../client/api.ts';
import { explainPolicy, isOverride } from '../client/policies.ts';
import { parseWorkloadName, type WorkloadOptions } from '../client/workload.ts';
import type { CommandSpec } from '../command-line/command.ts';
import { counted, type OutputOptions, paint, print, printable, styleOf, withNamespace } from '../terminal/output.ts';
import { type Cell, formatTable } from '../terminal/table.ts';
import { explainQuota, QUOTA_KIND } from './explain-quota.ts';
import { explainRegistry, REGISTRY_KIND } from './explain-registry.ts';
import { findingsSection, folded } from './explain-sections.ts';
import { explainService, serviceSections } from './explain-service.ts';
import { outputFlag, workloadFlags } from './flags.ts';

type Explanation = Replies['explain'];
type ExplainedCluster = Explanation['clusters'][number];

const stateCell = (state: string | undefined): Cell => ({ text: state ?? '', style: styleOf(state) });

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

function workloadSections(explanation: Explanation, options: OutputOptions) {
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

function policySections(explanation: Replies['explain-policy']) {
  const { policy, templates, clusters, held } = explanation;
  const rows = templates.map(({ workload, holds, state, message }) => [
    withNamespace(workload),
    holds ? 'yes' : 'no',
    stateCell(state),
    message,
  ]);
  const [isHeld, holds, isEligible] = isOverride(policy)
    ? ['CHANGED', 'changes', 'TARGETED']
    : ['HELD', 'holds', 'ELIGIBLE'];
  const unlisted = held - templates.filter(({ holds }) => holds).length;
  return [
    findingsSection(`${policy.kind} ${keyOf(policy)}`, explanation),
    rows.length > 0 && formatTable(['TEMPLATE', isHeld, 'STATE', 'WHY'], rows),
    unlisted > 0 && `It ${holds} ${counted(unlisted, 'more template')}.`,
    clusters.length > 0 &&
      formatTable(
        ['CLUSTER', isEligible, 'WHY'],
        folded(clusters, () => false).map((one) => [one.name, one.eligible ? 'yes' : 'no', one.verdict]),
      ),
  ];
}

function kindNamed(written: string, kinds: readonly Kind[]): Kind | undefined {
  const { alias, admits } = parseWrittenKind(written.replace(/^polic(y|ies)\b/i, 'pp').replace(/^overrides?\b/i, 'op'));
  return kinds.find(
    ({ apiVersion, kind, plural, shortNames = [] }) =>
      [kind.toLowerCase(), plural, ...shortNames].includes(alias) && admits(apiVersion),
  );
}

/** An autoscaler is explained with the workload that it scales. */
async function scaledBy(
  api: Api,
  written: { kind: string; namespace?: string; name: string },
): Promise<typeof written> {
  const kind = kindNamed(written.kind, AUTOSCALER_KINDS);
  if (!kind) return written;
  const target = targetOf((await api.request('GET', pathOf(kind, written))) as KubeObject);
  return scaledBy(api, { ...written, kind: groupKindOf(target).replace(/\.$/, ''), name: target.name });
}

async function explain(words: string[], options: WorkloadOptions & OutputOptions): Promise<void> {
  const { kind, name } = parseWorkloadName(words);
  const api = await Api.open(options);
  const namespace = options.namespace ?? api.namespace;
  if (kindNamed(kind, [QUOTA_KIND])) return explainQuota(api, namespace, name, options);
  if (kindNamed(kind, [MultiClusterService])) return explainService(api, namespace, name, options);
  if (kindNamed(kind, [REGISTRY_KIND])) return explainRegistry(api, name, options);
  const policyKind = kindNamed(kind, [...POLICY_KINDS, ...OVERRIDE_KINDS]);
  if (policyKind) {
    const policy = { ...typeOf(policyKind), namespace: policyKind.namespaced ? namespace : undefined, name };
    print(await explainPolicy(api, policy), options, policySections);
    return;
  }
  const explanation = await api.ask('explain', await scaledBy(api, { kind, namespace, name }));
  print(explanation, options, () => workloadSections(explanation, options));
  if (explanation.findings[0]?.reason === 'NotFound') process.exitCode = 1;
}

export const explainCommand: CommandSpec = {
  usage: 'explain <kind/name...>',
  description: 'say where a workload is and why, what a policy holds, or what a quota holds back',
  flags: [outputFlag('wide'), ...workloadFlags],
  examples: [
    'deployment/web -n shop',
    'policy/web -n shop',
    'overridepolicy/mirror -n shop',
    'frq/team -n shop',
    'mcs/web -n shop',
    'resourceregistry/workloads',
  ],
  run: explain,
};
