// What each step of a rotation does to the files. Each is one rename that counts, so a step that is killed is done or not.
import {
  createSuccessor,
  type KeyPair,
  loadEncryptionKeys,
  newEncryptionKey,
  readAuthorities,
  saveEncryptionKeys,
  writeAuthorities,
} from '@flotilla/auth';
import { authorityIdOf, mapRotation, type Rotation, timestamp } from '@flotilla/base';
import { keyIdOf } from '@flotilla/store';
import { type CredentialFiles, credentialsDirectory, keyFileOf } from '../credentials.ts';
import type { Step, Subject } from './plan.ts';

export interface RotationFiles {
  /** The file that says how far the rotation is. */
  readonly path: string;
  readonly ids: Rotation<string>;
  readonly retired: readonly { readonly id: string; readonly time: string }[];
  /** Taking a step again changes nothing, but to tidy up after a try that was cut off. */
  take(step: Step): Promise<void>;
}

async function after<T>(step: Step, rotation: Rotation<T>, create: () => T | Promise<T>): Promise<Rotation<T>> {
  const { current, next, previous } = rotation;
  if (step === 'start') return { current, next: next ?? (await create()), previous };
  if (step === 'finish') return { current, previous: [] };
  return next ? { current: next, previous: [current, ...previous] } : rotation;
}

async function authorityFiles({ dataDir }: CredentialFiles): Promise<RotationFiles> {
  const directory = credentialsDirectory(dataDir);
  const stored = await readAuthorities(directory);
  return {
    path: `${directory}/ca.crt`,
    ids: mapRotation(stored, ({ cert }: KeyPair) => authorityIdOf(cert)),
    retired: [],
    take: async (step) => writeAuthorities(directory, await after(step, stored, () => createSuccessor(stored.current))),
  };
}

async function keyFile(files: CredentialFiles): Promise<RotationFiles> {
  const path = keyFileOf(files);
  const stored = await loadEncryptionKeys(path, { make: false });
  return {
    path,
    ids: mapRotation(stored, keyIdOf),
    retired: stored.retired.map(({ key, time }) => ({ id: keyIdOf(key), time })),
    async take(step) {
      const retiring = step === 'finish' ? stored.previous.map((key) => ({ key, time: timestamp(Date.now()) })) : [];
      const retired = [...retiring, ...stored.retired];
      await saveEncryptionKeys(path, { ...(await after(step, stored, newEncryptionKey)), retired });
    },
  };
}

export const readRotationFiles = (subject: Subject, options: CredentialFiles): Promise<RotationFiles> =>
  subject === 'ca' ? authorityFiles(options) : keyFile(options);
