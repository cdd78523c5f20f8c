// The labels of a template whose replicas are left to its members.
import { own } from '@flotilla/base/json';
import { type KubeObject, withoutMarks } from '@flotilla/kube';

export const RETAIN_REPLICAS = 'resourcetemplate.karmada.io/retain-replicas';
/**
 * Says that the label above is the marker's, and not the user's. It is a label too, so that an edit which replaces the
 * labels takes both, and so that a Deployment keeps its generation.
 */
export const HPA_TARGET = 'flotilla.dev/hpa-target';

/** Whether the object leaves its replicas to each member. */
export const retainsReplicas = ({ metadata }: KubeObject): boolean => own(metadata.labels, RETAIN_REPLICAS) === 'true';

/** The template with the labels that its user gave it. */
export function withoutMarkerLabels(template: KubeObject): KubeObject {
  if (own(template.metadata.labels, HPA_TARGET) === undefined) return template;
  return withoutMarks(template, retainsReplicas(template) ? [HPA_TARGET, RETAIN_REPLICAS] : [HPA_TARGET]);
}
