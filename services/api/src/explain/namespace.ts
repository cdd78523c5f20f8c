// The story of a Namespace, which goes to every cluster with no policy and no binding.
import { compareText } from '@flotilla/base/json';
import { SKIP_NAMESPACE } from '@flotilla/kinds/template';
import { clusterOf } from '@flotilla/kinds/work';
import { conditionOf, isTerminating } from '@flotilla/kube';
import { copyOf } from './copies.ts';
import { copyFindings, renderFailed } from './delivery-findings.ts';
import { blocked, type ClusterStory, code, type Finding } from './explanation.ts';
import type { Facts } from './facts.ts';

export function namespaceStory(facts: Facts): { clusters: ClusterStory[]; findings: Finding[] } {
  const { works, outdated, binding, asNamespace } = facts;
  const clusters = facts.clusters
    .filter((cluster) => !isTerminating(cluster))
    .map(({ metadata: { name } }) => {
      const work = works.find((one) => clusterOf(one) === name);
      const isCurrent = !outdated.includes(name) || asNamespace?.renderFault !== undefined;
      const copy = work && copyOf(work, { isWanted: true, isCurrent }, facts);
      return { name, chosen: true, verdict: 'every cluster gets a namespace', copy };
    })
    .sort((a, b) => compareText(a.name, b.name));
  const overruled = blocked(
    'DeliveredByAnother',
    'A namespace goes to every cluster by itself, so its policy has no effect.',
    `Delete the policy, or create the namespace with the label ${code(`${SKIP_NAMESPACE}=true`)}.`,
  );
  const findings = [
    ...(conditionOf(binding ?? {}, 'FullyApplied')?.reason === overruled.reason ? [overruled] : []),
    ...(asNamespace?.renderFault ? [renderFailed(asNamespace.renderFault)] : copyFindings(clusters, facts)),
  ];
  return { clusters, findings };
}
