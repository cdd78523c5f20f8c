// A template's replicas, as its scale subresource reads and writes them.
import { describeFields } from '@flotilla/base';
import { numberAt, withValueAt } from '@flotilla/base/json';
import { groupKindOf, identityOf, isTerminating, type KubeObject, type ObjectReference } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { conform } from '@flotilla/kube/schema';
import { afterUpdateBy } from '@flotilla/kube-server';
import type { DynamicView } from '@flotilla/runtime';
import { type Operation, put } from '@flotilla/store';

const FIELD_MANAGER = 'flotilla-autoscaler';

export interface Scalable {
  readonly kind: Kind;
  readonly scale: NonNullable<Kind['scale']>;
  readonly template: KubeObject;
}

export const replicasOf = ({ scale, template }: Scalable): number => numberAt(template, ...scale.specReplicas) ?? 0;

/** It takes the field from its owner, so that a server-side apply which leaves it out does not reset it. */
export function scaleTo({ kind, scale, template }: Scalable, replicas: number, now: number): Operation {
  const writer = { manager: FIELD_MANAGER, apiVersion: kind.apiVersion, subresource: 'scale', now };
  const scaled = withValueAt(template, scale.specReplicas, replicas);
  return put(kind, template, afterUpdateBy(writer, template, scaled, kind.schema));
}

/** Why the kind's schema does not allow so many, if it does not. Members would refuse them too. */
export function refusalOf({ kind, scale, template }: Scalable, replicas: number): string | undefined {
  const { invalid } = conform(withValueAt(template, scale.specReplicas, replicas), kind.schema);
  return describeFields(invalid.filter(({ field }) => field === scale.specReplicas.join('.'))) || undefined;
}

export interface NotScalable {
  readonly reason: 'FailedGetScale' | 'FailedGetScaleTargetRef';
  readonly message: string;
}

export function findScalable(
  templates: Pick<DynamicView, 'catalog' | 'find'>,
  target: ObjectReference,
): Scalable | NotScalable {
  const served = templates.catalog().byGroupKind(groupKindOf(target));
  const type = `${target.kind} in apiVersion "${target.apiVersion}"`;
  if (!served) return { reason: 'FailedGetScale', message: `there is no kind ${type}` };
  if (!served.scale || !served.namespaced) {
    return { reason: 'FailedGetScale', message: `${type} is not a namespaced kind with a scale subresource` };
  }
  const { kind, object } = templates.find(identityOf(target)) ?? {};
  if (kind && object && !isTerminating(object)) return { kind, scale: kind.scale ?? served.scale, template: object };
  return { reason: 'FailedGetScaleTargetRef', message: `${target.kind} ${target.name} does not exist` };
}
