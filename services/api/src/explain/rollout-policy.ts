// The explanation of a rollout policy: what it stages, and which stage each cluster is in.
import { unknownClustersIn } from '@flotilla/assess';
import { compareText } from '@flotilla/base/json';
import { type Cluster, matchesAffinity } from '@flotilla/kinds/cluster';
import { LAST_STAGE, type RolloutPolicy } from '@flotilla/kinds/rollout-policy';
import { keyOf, referenceTo } from '@flotilla/kube';
import { type Static, Type } from '@sinclair/typebox';
import type { QueryContext } from '../admin/context.ts';
import { openAssessor } from './assessor.ts';
import { policyExplanationSchema } from './explanation.ts';
import { bySeverity, healthy, notPropagated } from './findings.ts';
import { forInstance, heldVerdicts, kindFindings, worstOf } from './policy-findings.ts';
import { nearlySelected } from './templates.ts';
import { describeUnknownClusters, templatesInWords } from './text/phrases.ts';

export const rolloutPolicyExplanationSchema = Type.Object({
  ...policyExplanationSchema.properties,
  isRelease: Type.Boolean({ description: 'It stages all that it selects together' }),
  stages: Type.Array(Type.String()),
});

function verdictOnCluster(cluster: Cluster, { spec: { stages } }: RolloutPolicy) {
  const stage = stages.find(({ clusterAffinity = {} }) => matchesAffinity(cluster, clusterAffinity));
  const verdict = stage ? `it is in the stage ${stage.name}` : `no stage names it, so it comes last, in ${LAST_STAGE}`;
  return {
    name: cluster.metadata.name,
    eligible: stage !== undefined,
    verdict,
    turn: stage ? stages.indexOf(stage) : stages.length,
  };
}

export async function explainRolloutPolicy(
  policy: RolloutPolicy,
  context: QueryContext,
): Promise<Static<typeof rolloutPolicyExplanationSchema>> {
  const assessor = await openAssessor(context);
  const { resourceSelectors = [], stages, together = false } = policy.spec;
  const staged = context.bindingsByRolloutPolicy.get(keyOf(policy.metadata));
  const shown = heldVerdicts(
    staged.map((binding) => ({ workload: binding.spec.resource, binding })),
    assessor,
  );
  const missed = nearlySelected(resourceSelectors, staged.length === 0, context);
  const affinities = stages.map(({ clusterAffinity }) => clusterAffinity);
  const unknown = describeUnknownClusters(unknownClustersIn(affinities, context.clusters.keys()));
  const overview = {
    policy: referenceTo(policy),
    selected: staged.length,
    held: staged.length,
    templates: [...shown, ...missed],
    clusters: context.clusters
      .values()
      .map((cluster) => verdictOnCluster(cluster, policy))
      .sort((a, b) => a.turn - b.turn || compareText(a.name, b.name)),
  };
  const findings = [
    ...kindFindings(resourceSelectors, context),
    ...worstOf(shown),
    staged.length > 0
      ? healthy('Staging', `It stages ${templatesInWords(staged.length)}.`, unknown)
      : notPropagated(
          'NothingStaged',
          `It stages nothing.${forInstance(missed[0])}`,
          'It must select a template that is propagated, and that no other rollout policy takes first.',
        ),
  ];
  return { ...overview, ...bySeverity(findings), isRelease: together, stages: stages.map(({ name }) => name) };
}
