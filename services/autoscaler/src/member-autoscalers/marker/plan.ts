import { objectAt, own, parseJson, valueAt } from '@flotilla/base/json';
import { HPA_TARGET, RETAIN_REPLICAS, withoutMarkerLabels } from '@flotilla/kinds/template';
import { type KubeObject, LAST_APPLIED, withMarks, withoutMarks } from '@flotilla/kube';

function lastAppliedOf({ metadata }: KubeObject): unknown {
  try {
    return parseJson(own(metadata.annotations, LAST_APPLIED) ?? '{}');
  } catch {
    return undefined;
  }
}

/**
 * Whether the user's manifest has the label. If the marker had set it first, applying that changed no value, and shows only
 * in the records of the apply. A manifest that has both labels is only a template that was exported.
 */
function isDeclared(template: KubeObject): boolean {
  const hasOnlyUsers = (labels: unknown, prefix: string) =>
    valueAt(labels, prefix + RETAIN_REPLICAS) !== undefined && valueAt(labels, prefix + HPA_TARGET) === undefined;
  const owners = template.metadata.managedFields ?? [];
  return (
    owners.some(({ fieldsV1 }) => hasOnlyUsers(objectAt(fieldsV1, 'f:metadata', 'f:labels'), 'f:')) ||
    hasOnlyUsers(objectAt(lastAppliedOf(template), 'metadata', 'labels'), '')
  );
}

/** The template with the marker's labels if an autoscaler targets it, and else without. A user's own label stays. */
export function marked(template: KubeObject, isTargeted: boolean): KubeObject {
  if (isDeclared(template)) return withoutMarks(template, [HPA_TARGET]);
  const unmarked = withoutMarkerLabels(template);
  return isTargeted && own(unmarked.metadata.labels, RETAIN_REPLICAS) === undefined
    ? withMarks(unmarked, { labels: { [RETAIN_REPLICAS]: 'true', [HPA_TARGET]: 'true' } })
    : unmarked;
}
