import { identify, type KubeObject } from '@flotilla/kube';
import { hashedName, isLegalName } from '@flotilla/kube/schema';
import { karmadaHash } from '../placement/index.ts';

/** Karmada's name where it is legal and free, and otherwise one that is particular to the object. */
export function newWorkName(object: KubeObject, isTaken: (name: string) => boolean): string {
  const stem = object.metadata.name.toLowerCase().replaceAll(':', '.');
  const hashed = [object.metadata.namespace, stem, object.kind].filter(Boolean).join('-').toLowerCase();
  const usual = `${stem}-${karmadaHash(hashed)}`;
  return isLegalName(usual) && !isTaken(usual) ? usual : hashedName(stem, identify(object));
}
