// The usual tests for `when`.
import { jsonEqual } from '@flotilla/base/json';
import { generationOf, keyOf, type KubeObject, uidOf } from '@flotilla/kube';
import type { Change } from './source.ts';

/** Whether this part of the object differs. One that has come, gone or been made again differs in every part. */
export const changed =
  <T extends KubeObject>(partOf: (object: T) => unknown) =>
  ({ before, after }: Change<T>): boolean =>
    !before || !after || uidOf(before) !== uidOf(after) || !jsonEqual(partOf(before), partOf(after));

export const generationChanged = changed(generationOf);

export const createdOrDeleted = changed(() => undefined);

export const deleted = ({ after }: Change): boolean => after === undefined;

export const notOwnWrite = (_event: unknown, isOwnWrite: boolean): boolean => !isOwnWrite;

/** For a mapping that must follow both what the object was and what it is. */
export const versionsIn = <T>({ before, after }: Change<T>): T[] => [before, after].filter((one) => one !== undefined);

export const keysOf = (objects: readonly KubeObject[]): string[] => objects.map(({ metadata }) => keyOf(metadata));
