import { fnv1a, hashedName, identify, isLegalName, type KubeObject } from '@flotilla/model';

/** Karmada spells the hash's decimal digits with these. */
const DIGITS = '456789bcdf';

/** Karmada's name where it is legal and free, and otherwise one that is particular to the object. */
export function newWorkName(object: KubeObject, isTaken: (name: string) => boolean): string {
  const stem = object.metadata.name.toLowerCase().replaceAll(':', '.');
  const hashed = [object.metadata.namespace, stem, object.kind].filter(Boolean).join('-').toLowerCase();
  const usual = `${stem}-${String(fnv1a(hashed)).replace(/\d/g, (digit) => DIGITS.charAt(Number(digit)))}`;
  return isLegalName(usual) && !isTaken(usual) ? usual : hashedName(stem, identify(object));
}
