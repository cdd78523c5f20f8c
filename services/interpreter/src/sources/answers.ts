// Parsers for what scripts and webhooks answer. Each checks the shape, and drops the fields that it does not know.
import { describeFields } from '@flotilla/base';
import { isObject, jsonEqual, mapValues, objectAt, stringAt, unlessEmpty } from '@flotilla/base/json';
import {
  type Component,
  componentsSchema,
  dependenciesIn,
  type Dependency,
  type ReplicaRequirements,
  requirementsSchema,
} from '@flotilla/kinds/binding';
import type { KubeObject } from '@flotilla/kube';
import { addQuantities } from '@flotilla/kube/resources';
import { conform, type Schema } from '@flotilla/kube/schema';

const typeName = (value: unknown) =>
  value === undefined ? 'nothing' : isObject(value) ? 'a table' : `a ${typeof value}`;
const wrong = (wanted: string, value: unknown) => new Error(`the result must be ${wanted}, not ${typeName(value)}`);

function conformed(name: string, value: unknown, schema: Schema): unknown {
  const findings = conform({ [name]: value }, { type: 'object', properties: { [name]: schema } });
  const faults = [...findings.mistyped, ...findings.invalid];
  if (faults.length > 0) throw new Error(describeFields(faults));
  return findings.value[name];
}

/** Lua cannot tell an empty list from an empty object. */
const asList = (value: unknown) => (jsonEqual(value, {}) ? [] : value);

const canonicalQuantities = (quantities: ReplicaRequirements['resourceRequest'] = {}) =>
  unlessEmpty(mapValues(quantities, (one) => addQuantities(one)));

const canonical = (requirements: ReplicaRequirements | undefined): ReplicaRequirements | undefined =>
  requirements && {
    nodeClaim: requirements.nodeClaim,
    resourceRequest: canonicalQuantities(requirements.resourceRequest),
    resourceLimits: canonicalQuantities(requirements.resourceLimits),
    namespace: requirements.namespace || undefined,
    priorityClassName: requirements.priorityClassName || undefined,
    quotaScopes: unlessEmpty(requirements.quotaScopes),
  };

/** Requirements that name no namespace are in the template's. */
export function asReplicas({ metadata }: KubeObject, count: unknown, requirements: unknown) {
  if (typeof count !== 'number') throw wrong('a number', count);
  if (count < 0 || count >= 2 ** 31) throw new Error(`replicas must be from 0 to 2147483647, not ${count}`);
  const given = conformed('requirements', requirements, requirementsSchema) as ReplicaRequirements | undefined;
  return {
    replicas: Math.trunc(count),
    requirements: canonical(given && { ...given, namespace: given.namespace || metadata.namespace }),
  };
}

export const asComponents = (value: unknown): Component[] | undefined =>
  (conformed('components', asList(value), componentsSchema) as Component[] | undefined)?.map((component) => ({
    replicas: 0,
    ...component,
    replicaRequirements:
      component.replicaRequirements && canonical({ ...component.replicaRequirements, namespace: undefined }),
  }));

export const asDependencies = (value: unknown): readonly Dependency[] => dependenciesIn(asList(value));

export function asVerdict(value: unknown): boolean {
  if (typeof value !== 'boolean') throw wrong('true or false', value);
  return value;
}

export function asStatus(value: unknown) {
  if (!isObject(value)) throw wrong('a table', value);
  return value;
}

export function asObject(value: unknown): KubeObject {
  if (!isObject(value)) throw wrong('an object', value);
  if (!stringAt(value, 'kind')) throw new Error('the result has no kind');
  if (value.metadata !== undefined && !objectAt(value, 'metadata')) {
    throw new Error("the result's metadata is not an object");
  }
  return value as KubeObject;
}
