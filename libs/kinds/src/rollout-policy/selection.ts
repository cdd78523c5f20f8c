// Which rollout policy stages a template.
import { compareText, own } from '@flotilla/base/json';
import { type KubeObject, matchesLabels } from '@flotilla/kube';
import { importedServiceOf } from '../service-import/index.ts';
import { everythingIn, rankOf, selectorKeyOf } from '../template/index.ts';
import type { RolloutPolicy } from './kind.ts';

/** On the Job of a stage, which no policy stages in its turn. */
export const STAGE_JOB = 'flotilla.dev/stage';

/** As `rankOf` ranks a selector with labels. */
const BY_LABELS = 2;

export const selectorKeysOfRollout = ({ metadata, spec }: RolloutPolicy): string[] => [
  ...(spec.resourceSelectors ?? []).map(selectorKeyOf),
  ...((spec.labelSelector ?? spec.helmRelease) ? [everythingIn(metadata.namespace)] : []),
];

function rankIn({ metadata, spec }: RolloutPolicy, template: KubeObject, apiVersions: readonly string[]): number {
  const { namespace, labels, annotations } = template.metadata;
  const isStageJob = template.kind === 'Job' && own(labels, STAGE_JOB) !== undefined;
  if ((metadata.namespace ?? namespace) !== namespace || isStageJob || importedServiceOf(template)) return 0;
  const { resourceSelectors = [], labelSelector, helmRelease } = spec;
  const isOfChart =
    helmRelease !== undefined &&
    own(annotations, 'meta.helm.sh/release-name') === helmRelease.name &&
    own(annotations, 'meta.helm.sh/release-namespace') === (helmRelease.namespace ?? metadata.namespace);
  const isLabelled = labelSelector !== undefined && matchesLabels(labelSelector, labels);
  return Math.max(rankOf(resourceSelectors, { template, apiVersions }), isOfChart || isLabelled ? BY_LABELS : 0);
}

/** A restricted policy comes first, and a cluster-wide one before any that a tenant could make. A release is next. */
export function strictnessOf({ metadata, spec }: RolloutPolicy): number {
  const restriction = !spec.restrictApproval ? 0 : metadata.namespace ? 2 : 4;
  return restriction + Number(spec.together === true);
}

/** Of the policies that select any of these versions of one template. */
export function rolloutPolicyFor(
  versions: readonly KubeObject[],
  apiVersions: readonly string[],
  candidates: readonly RolloutPolicy[],
): RolloutPolicy | undefined {
  const rank = (policy: RolloutPolicy) => Math.max(...versions.map((one) => rankIn(policy, one, apiVersions)));
  return candidates
    .filter((policy) => rank(policy) > 0)
    .sort(
      (a, b) =>
        strictnessOf(b) - strictnessOf(a) ||
        Number(!a.metadata.namespace) - Number(!b.metadata.namespace) ||
        rank(b) - rank(a) ||
        compareText(a.metadata.name, b.metadata.name),
    )[0];
}
