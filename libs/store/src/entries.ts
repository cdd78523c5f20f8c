import { FlotillaError } from '@flotilla/base';
import { frozenCopy, stringifyJson } from '@flotilla/base/json';
import { type KubeObject, withMetadata } from '@flotilla/kube';
import { errorSubjectOf } from '@flotilla/kube/kind';
import type { Entry } from './contract.ts';

const MAX_LENGTH = 4 << 20;

export function atRevision<T extends KubeObject>(object: T, revision: number): T {
  const frozen = frozenCopy(object) as T;
  const metadata = Object.freeze({ ...frozen.metadata, resourceVersion: String(revision) });
  return Object.freeze({ ...frozen, metadata });
}

export const entryOf = (key: string, revision: number, object: KubeObject): Entry => ({
  key,
  revision,
  value: atRevision(object, revision),
});

/** The JSON of an object, or of a part of it, unless that is too long to store. */
export function storableJson(
  object: KubeObject,
  part: unknown = withMetadata(object, { resourceVersion: undefined }),
): string {
  const text = stringifyJson(part);
  if (text.length <= MAX_LENGTH) return text;
  throw new FlotillaError('RequestEntityTooLarge', `${object.kind} "${object.metadata.name}" would exceed 4 MiB`, {
    subject: errorSubjectOf(object),
  });
}

/** All of an object but its status and its resourceVersion. */
export const specPartOf = (object: KubeObject): KubeObject => ({
  ...withMetadata(object, { resourceVersion: undefined }),
  status: undefined,
});
