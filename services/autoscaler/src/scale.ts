// A template's replicas, as its scale subresource reads and writes them.
import { numberAt, withValueAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import type { Kind } from '@flotilla/kube/kind';
import { afterUpdateBy } from '@flotilla/kube-server';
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
