// What a client's write must pass, over REST or gRPC.
import { FlotillaError } from '@flotilla/base';
import { own, stringAt } from '@flotilla/base/json';
import type { KubeObject } from '../object.ts';
import { errorSubjectOf } from './kind.ts';

const PROTECTED = 'resourcetemplate.karmada.io/deletion-protected';

/** Holds a write to the uid and resourceVersion that the client has named, if any, under `path` in its request. */
export function checkPreconditions(stored: KubeObject, named: unknown, path: string): void {
  for (const field of ['uid', 'resourceVersion'] as const) {
    const [wanted, actual = ''] = [stringAt(named, field), stored.metadata[field]];
    if (!wanted || wanted === actual) continue;
    const subject = `${stored.kind} "${stored.metadata.name}"`;
    const detail = `${path}${field} is "${wanted}", but the stored one is "${actual}"`;
    throw new FlotillaError('Conflict', `${subject} has been modified: ${detail}. Read it again and retry`, {
      subject: errorSubjectOf(stored),
      final: true,
    });
  }
}

export const isProtected = ({ metadata }: KubeObject): boolean => own(metadata.labels, PROTECTED) === 'Always';

export function checkNotProtected(object: KubeObject): void {
  if (!isProtected(object)) return;
  throw new FlotillaError(
    'Forbidden',
    `This resource is protected, please make sure to remove the label: ${PROTECTED}`,
  );
}
