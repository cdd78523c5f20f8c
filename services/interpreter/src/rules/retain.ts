import { type KubeObject, listAt, stringAt, valueAt, withValueAt } from '@flotilla/model';

type Retain = (desired: KubeObject, observed: KubeObject) => KubeObject;

/** Keeps the member's value at each of these paths, where it has one. */
export const keep =
  (...paths: string[]): Retain =>
  (desired, observed) =>
    paths.reduce((result, dotted) => {
      const path = dotted.split('.');
      const value = valueAt(observed, ...path);
      return value === undefined ? result : withValueAt(result, path, value);
    }, desired);

export const keepIf =
  (applies: (desired: KubeObject) => boolean, ...paths: string[]): Retain =>
  (desired, observed) =>
    applies(desired) ? keep(...paths)(desired, observed) : desired;

const nameOf = (item: unknown) => stringAt(item, 'name');

/** Keeps the named items that the member has added to these top-level lists. */
export const keepAdded =
  (...fields: string[]): Retain =>
  (desired, observed) =>
    fields.reduce((result, field) => {
      const ours = listAt(desired, field);
      const theirs = listAt(observed, field).filter((item) => !ours.map(nameOf).includes(nameOf(item)));
      return theirs.length > 0 ? { ...result, [field]: [...ours, ...theirs] } : result;
    }, desired);

/** A member binds a pod to a node and mounts a token into it, and neither can be changed afterwards. */
export const keepPodBinding: Retain = (desired, observed) =>
  ['containers', 'initContainers'].reduce(
    (result, field) => {
      const containers = listAt(desired, 'spec', field).map((container) => {
        const counterpart = listAt(observed, 'spec', field).find((one) => nameOf(one) === nameOf(container));
        return counterpart
          ? { ...(container as object), volumeMounts: valueAt(counterpart, 'volumeMounts') }
          : container;
      });
      return containers.length > 0 ? withValueAt(result, ['spec', field], containers) : result;
    },
    keep('spec.nodeName', 'spec.serviceAccountName', 'spec.volumes')(desired, observed),
  );

/** A member gives a claim its volume and, if it names none, the default class. Neither can be changed afterwards. */
export const keepClaimBinding: Retain = (desired, observed) => {
  const namesNoClass = valueAt(desired, 'spec', 'storageClassName') === undefined;
  return keep('spec.volumeName', ...(namesNoClass ? ['spec.storageClassName'] : []))(desired, observed);
};
