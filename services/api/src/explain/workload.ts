// The whole story of one workload.
import { type Binding, originOf } from '@flotilla/kinds/binding';
import { claimFindings } from './claim-findings.ts';
import { clustersOf } from './copies.ts';
import { deliveryFindings } from './delivery-findings.ts';
import { type Explanation, healthy, told } from './explanation.ts';
import type { Facts } from './facts.ts';
import { namespaceStory } from './namespace.ts';
import { placementFindings } from './placement-findings.ts';
import { listed } from './words.ts';

function rolloutOf({ status }: Binding): Explanation['rollout'] {
  if (!status?.rollout) return undefined;
  const { stages = [], clusters = [] } = status.rollout;
  return {
    ...status.rollout,
    stages: stages.map((stage) => ({ ...stage, clusters: clusters.filter((one) => one.stage === stage.name) })),
  };
}

function boundStory(facts: Facts): Pick<Explanation, 'clusters' | 'findings'> {
  const { binding, template } = facts;
  const ofClaim = claimFindings(facts);
  const clusters = clustersOf(
    facts,
    ofClaim.some(({ reason }) => reason === 'InProgress'),
  );
  const ofBinding =
    binding && template ? [...placementFindings(binding, facts), ...deliveryFindings(binding, clusters, facts)] : [];
  return { clusters, findings: [...ofClaim, ...ofBinding] };
}

export function explainWorkload(facts: Facts): Omit<Explanation, 'events'> {
  const { workload, policies, overrides, binding, asNamespace } = facts;
  const { clusters, findings } =
    asNamespace && !asNamespace.whyNotEverywhere ? namespaceStory(facts) : boundStory(facts);
  const homes = clusters.filter(({ chosen }) => chosen).map(({ name }) => name);
  const isWell = findings.every(({ state, reason }) => state === 'Healthy' && reason !== 'ScaledToZero');
  return {
    workload,
    ...told(
      isWell ? [healthy('Healthy', `It is healthy on ${listed(homes) || 'no cluster'}.`), ...findings] : findings,
    ),
    binding: binding && {
      name: binding.metadata.name,
      origin: originOf(binding),
      replicas: binding.spec.replicas,
      requiredBy: binding.spec.requiredBy?.map(({ name }) => name) ?? [],
    },
    policies,
    overrides,
    clusters,
    rollout: binding && rolloutOf(binding),
  };
}
