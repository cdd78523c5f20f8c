import type { KubeObject } from '@flotilla/kube';
import { at, itemsAt, setAt, textAt } from './paths.ts';

export type Retain = (desired: KubeObject, observed: KubeObject) => KubeObject;

/** Keeps the member's value at each of these paths, where it has one. */
export const keep =
  (...paths: string[]): Retain =>
  (desired, observed) =>
    paths.reduce((result, path) => {
      const value = at(observed, path);
      return value === undefined ? result : setAt(result, path, value);
    }, desired);

/** Changes each of a Pod's containers, given the member's container of the same name if there is one. */
export const keepInContainers =
  (change: (container: unknown, counterpart: unknown) => unknown): Retain =>
  (desired, observed) =>
    ['spec.containers', 'spec.initContainers'].reduce((result, path) => {
      const containers = itemsAt(desired, path).map((container) => {
        const counterpart = itemsAt(observed, path).find((one) => textAt(one, 'name') === textAt(container, 'name'));
        return change(container, counterpart);
      });
      return containers.length > 0 ? setAt(result, path, containers) : result;
    }, desired);

export const keepIf =
  (applies: (desired: KubeObject) => boolean, ...paths: string[]): Retain =>
  (desired, observed) =>
    applies(desired) ? keep(...paths)(desired, observed) : desired;
