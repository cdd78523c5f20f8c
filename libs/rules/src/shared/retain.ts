import type { KubeObject } from '@flotilla/kube';
import { at, setAt } from './paths.ts';

export type Retain = (desired: KubeObject, observed: KubeObject) => KubeObject;

/** Keeps the member's value at each of these paths, where it has one. */
export const keep =
  (...paths: string[]): Retain =>
  (desired, observed) =>
    paths.reduce((result, path) => {
      const value = at(observed, path);
      return value === undefined ? result : setAt(result, path, value);
    }, desired);

export const keepIf =
  (applies: (desired: KubeObject) => boolean, ...paths: string[]): Retain =>
  (desired, observed) =>
    applies(desired) ? keep(...paths)(desired, observed) : desired;
