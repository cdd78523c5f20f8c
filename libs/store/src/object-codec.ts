import { FlotillaError } from '@flotilla/base';
import { parseJson, stringifyJson } from '@flotilla/base/json';
import { type KubeObject, withMetadata } from '@flotilla/kube';
import { errorSubjectOf } from '@flotilla/kube/kind';
import type { Entry } from './contract.ts';

const MAX_LENGTH = 4 << 20;

export const atRevision = <T extends KubeObject>(object: T, revision: number): T =>
  withMetadata(object, { resourceVersion: String(revision) });

/** The resourceVersion is the entry's revision, so it is no part of the value. */
export function encodeObject(object: KubeObject): string {
  const value = stringifyJson(withMetadata(object, { resourceVersion: undefined }));
  if (value.length <= MAX_LENGTH) return value;
  throw new FlotillaError('RequestEntityTooLarge', `${object.kind} "${object.metadata.name}" would exceed 4 MiB`, {
    subject: errorSubjectOf(object),
  });
}

export const decodeObject = ({ value, revision }: Entry): KubeObject =>
  atRevision(parseJson(value) as KubeObject, revision);
