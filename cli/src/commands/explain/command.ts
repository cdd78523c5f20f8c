import { AUTOSCALER_KINDS } from '@flotilla/kinds/cron-federated-hpa';
import { targetOf } from '@flotilla/kinds/federated-hpa';
import { MultiClusterService } from '@flotilla/kinds/multi-cluster-service';
import { OVERRIDE_KINDS } from '@flotilla/kinds/override-policy';
import { POLICY_KINDS } from '@flotilla/kinds/propagation-policy';
import { groupKindOf, type KubeObject } from '@flotilla/kube';
import { aliasesOf, type Kind, parseWrittenKind, typeOf } from '@flotilla/kube/kind';
import { pathOf } from '@flotilla/kube-client';
import { Api } from '../../client/api.ts';
import { explainPolicy } from '../../client/policies.ts';
import { parseWorkloadName, type WorkloadOptions } from '../../client/workload.ts';
import type { CommandSpec } from '../../command-line/command.ts';
import { type OutputOptions, print } from '../../terminal/output.ts';
import { outputFlag, workloadFlags } from '../flags.ts';
import { policySections } from './policy.ts';
import { explainQuota, QUOTA_KIND } from './quota.ts';
import { explainRegistry, REGISTRY_KIND } from './registry.ts';
import { explainService } from './service.ts';
import { workloadSections } from './workload.ts';

function kindNamed(written: string, kinds: readonly Kind[]): Kind | undefined {
  const { alias, admits } = parseWrittenKind(written.replace(/^polic(y|ies)\b/i, 'pp').replace(/^overrides?\b/i, 'op'));
  return kinds.find((kind) => aliasesOf(kind).includes(alias) && admits(kind.apiVersion));
}

/** An autoscaler is explained with the workload that it scales. */
async function scaledBy(
  api: Api,
  written: { kind: string; namespace?: string; name: string },
  scalers = AUTOSCALER_KINDS,
): Promise<typeof written> {
  const kind = kindNamed(written.kind, scalers);
  if (!kind) return written;
  const target = targetOf((await api.request('GET', pathOf(kind, written))) as KubeObject);
  // Each kind is followed once, since nothing keeps an autoscaler from naming itself.
  const others = scalers.filter((one) => one !== kind);
  return scaledBy(api, { ...written, kind: groupKindOf(target).replace(/\.$/, ''), name: target.name }, others);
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
