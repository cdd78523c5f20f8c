import { stringAt } from '@flotilla/base/json';
import { identityOf, type KubeObject, type ObjectReference } from '@flotilla/kube';
import { checkName, described, type Faults, pathSegment, struct, text } from '@flotilla/kube/schema';
import type { Static } from '@sinclair/typebox';

export const referenceSchema = struct(
  { kind: described('Its kind.', text), name: described('Its name.', text) },
  { apiVersion: described('Its group and version.', text) },
);
export type Reference = Static<typeof referenceSchema>;

/** Of any kind of autoscaler. */
export const targetOf = ({ metadata: { namespace }, spec }: KubeObject): ObjectReference => {
  const field = (name: string) => stringAt(spec, 'scaleTargetRef', name) ?? '';
  return { apiVersion: field('apiVersion'), kind: field('kind'), namespace, name: field('name') };
};

export const targetIdentityOf = (autoscaler: KubeObject): string => identityOf(targetOf(autoscaler));

/** For a name that becomes part of a URL. */
export function* checkSegment(field: string, name: string): Faults {
  if (name) yield* checkName(field, name, pathSegment);
  else yield { field, message: 'is required' };
}

export function* checkReference(field: string, { kind, name }: Reference): Faults {
  yield* checkSegment(`${field}.kind`, kind);
  yield* checkSegment(`${field}.name`, name);
}
