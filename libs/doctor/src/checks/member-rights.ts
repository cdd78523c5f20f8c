import { counted, firstFew } from '@flotilla/base';
import type { ClusterFacts, Facts, NeededRight, Right } from '../facts.ts';
import { byCluster, failed, type Finding, orPassed, unknown, warning } from '../finding.ts';

const MAX_RESOURCES_SHOWN = 5;

const CONSEQUENCES: Record<NeededRight['purpose'], string> = {
  delivery: 'it cannot keep its copies there',
  renewal: 'its token will expire',
  room: "it does not know the cluster's room",
  quotas: "it does not know the member's quotas",
  autoscalers: "it does not see the member's autoscalers",
  proxy: "pods, logs and the proxy do not work for the control plane's administrators",
};

/** Such as `create, delete deployments.apps in shop`. */
function describeRights(rights: readonly Right[]): string {
  const verbsOn = new Map<string, Set<string>>();
  for (const { verb, group, resource, subresource, namespace } of rights) {
    const target = [resource, group && `.${group}`, subresource && `/${subresource}`, namespace && ` in ${namespace}`];
    verbsOn.set(target.join(''), (verbsOn.get(target.join('')) ?? new Set<string>()).add(verb));
  }
  const phrases = [...verbsOn].map(([target, verbs]) => `${[...verbs].join(', ')} ${target}`);
  return firstFew(phrases, MAX_RESOURCES_SHOWN, '; ');
}

function checkCluster({ member, agent }: ClusterFacts): (Finding | false)[] {
  if ('fault' in member) {
    const advice = 'Check the way to the member and its credential, and check again.';
    return [unknown('MemberNotAsked', `its rights could not be checked: ${member.fault}.`, advice)];
  }
  const advice = agent
    ? "On the member, grant that to the agent's ServiceAccount. Its roles are named `flotilla-agent-NAME`."
    : "On the member, grant that to the account in the Cluster's `secretRef`. `flotilla join` names its ClusterRole `karmada-controller-manager:karmada-NAME`.";
  const sentences = Object.entries(CONSEQUENCES).flatMap(([purpose, consequence]) => {
    const denied = member.denied.filter((right) => right.purpose === purpose);
    return denied.length > 0 ? `Flotilla may not ${describeRights(denied)}, so ${consequence}.` : [];
  });
  const stopsDelivery = member.denied.some(({ purpose }) => purpose === 'delivery');
  return [
    sentences.length > 0 && (stopsDelivery ? failed : warning)('RightDenied', sentences.join(' '), advice),
    member.unasked > 0 &&
      unknown(
        'TooManyRights',
        `${counted(member.unasked, 'right')} could not be checked, since each has to be asked for by itself.`,
        'Grant rights for whole namespaces or whole resources, or use `kubectl auth can-i --list` on the member.',
      ),
  ];
}

export const checkMemberRights = ({ clusters }: Pick<Facts, 'clusters'>): Finding[] =>
  orPassed(
    byCluster(clusters, checkCluster),
    clusters.length > 0
      ? `Flotilla has the rights that it needs on ${counted(clusters.length, 'member')}.`
      : 'No cluster has joined.',
  );
