// What a user has done to an object, and anyone's change of its replicas. No value is told but an image's or a count.
import { firstFew } from '@flotilla/base';
import { isList, isObject, jsonEqual, numberAt, own } from '@flotilla/base/json';
import { Steering } from '@flotilla/kinds/binding';
import { isTerminating, type KubeObject, LAST_APPLIED } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { MAX_NAMED, type Remark } from './remark.ts';

const MAX_COMPARED = 100;
const IMAGE = /[cC]ontainers\[\d+\]\.image$/;

/** These are bookkeeping, or have entries of their own. */
const UNTOLD = new Set([
  'status',
  'spec.taints',
  ...['resourceVersion', 'generation', 'managedFields', 'finalizers'].map((field) => `metadata.${field}`),
  ...[LAST_APPLIED, 'deployment.kubernetes.io/revision', ...Object.values(Steering)].map(
    (key) => `metadata.annotations.${key}`,
  ),
]);

function* changedFields(before: unknown, after: unknown, path: string): Iterable<string> {
  if (before === after || UNTOLD.has(path)) return;
  const [from = {}, to = {}] = [before, after];
  if (isObject(from) && isObject(to)) {
    for (const key of new Set([...Object.keys(from), ...Object.keys(to)])) {
      yield* changedFields(own(from, key), own(to, key), path ? `${path}.${key}` : key);
    }
  } else if (isList(from) && isList(to) && from.length === to.length) {
    for (const [index, item] of from.entries()) yield* changedFields(item, to[index], `${path}[${index}]`);
  } else if (!jsonEqual(from, to)) {
    yield IMAGE.test(path) && typeof from === 'string' && typeof to === 'string' ? `image ${from} → ${to}` : path;
  }
}

export function* scaleRemarks({ scale }: Kind, before?: KubeObject, after?: KubeObject): Iterable<Remark> {
  const [from, to] = [before, after].map((one) => scale && numberAt(one, ...scale.specReplicas));
  if (from === undefined || to === undefined || from === to) return;
  yield { type: 'Scaled', message: `Scaled from ${from} to ${to}` };
}

export function* editRemarks(kind: Kind, before?: KubeObject, after?: KubeObject): Iterable<Remark> {
  if (before && isTerminating(before)) return;
  if (!before || !after || isTerminating(after)) {
    const type = before ? 'Deleted' : 'Created';
    yield { type, message: type };
    return;
  }
  const fields: string[] = [];
  for (const field of changedFields(before, after, '')) {
    if (field !== kind.scale?.specReplicas.join('.') && fields.push(field) === MAX_COMPARED) break;
  }
  if (fields.length === 0) return;
  // Timelines are not encrypted, and even a Secret's keys can be telling.
  yield {
    type: 'Edited',
    message: 'Edited',
    fields: kind === builtIn.Secret ? undefined : firstFew(fields, MAX_NAMED),
  };
}
