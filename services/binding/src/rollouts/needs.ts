// The objects that a workload's revisions name.
import { stringifyJson } from '@flotilla/base/json';
import type { Dependency } from '@flotilla/kinds/binding';
import type { History, Revision } from '@flotilla/kinds/rollout-history';
import { selectorKeyOf } from '@flotilla/kinds/template';
import { isApplied, type Work } from '@flotilla/kinds/work';
import { groupKindOf, type KubeObject, matchesLabels } from '@flotilla/kube';

const MAX_KEPT_FOR_NEEDS = 10;

export const needsIn = ({ revisions }: History): Dependency[] =>
  revisions.flatMap(({ template }) => template.needs ?? []);

export const selectorKeysOfNeeds = (history: History): string[] => [...new Set(needsIn(history).map(selectorKeyOf))];

export const isNeededBy = ({ template: { needs = [] } }: Revision, object: KubeObject): boolean =>
  needs.some(
    (one) =>
      groupKindOf(one) === groupKindOf(object) &&
      one.namespace === object.metadata.namespace &&
      (one.name ? one.name === object.metadata.name : matchesLabels(one.labelSelector, object.metadata.labels)),
  );

/** A cluster that has yet to apply its Work runs some earlier revision. So one that alone names an object is kept until then. */
export function keptForNeeds(all: readonly Revision[], kept: readonly Revision[], works: Iterable<Work>): Revision[] {
  if ([...works].every(isApplied)) return [];
  const namedBy = ({ template: { needs = [] } }: Revision) => needs.map((one) => stringifyJson(one));
  const named = new Set(kept.flatMap(namedBy));
  return all.filter((one) => namedBy(one).some((need) => !named.has(need))).slice(0, MAX_KEPT_FOR_NEEDS);
}
