// The fields of a manifest that a member has silently left out.
import { isList, isObject, own } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { discardedFieldsOf } from '@flotilla/rules/copies';
import { isBlank, isZero } from './blank.ts';
import { type FieldPath, formatPath, itemStep, matchesPath } from './field-path.ts';
import { pairByGuess } from './pairing.ts';

export interface MissingField {
  readonly field: string;
  /** Only a custom resource keeps `false` and `0`, so of any other kind their absence says nothing. */
  readonly isZero: boolean;
}

function missingIn(sent: unknown, copy: unknown, path: FieldPath, ignored: readonly string[]): MissingField[] {
  if (isBlank(sent) || ignored.some((pattern) => matchesPath(pattern, path))) return [];
  if (copy === undefined) return [{ field: formatPath(path), isZero: isZero(sent) }];
  if (isObject(sent) && isObject(copy)) {
    return Object.keys(sent).flatMap((name) => missingIn(sent[name], own(copy, name), [...path, name], ignored));
  }
  if (!isList(sent) || !isList(copy)) return [];
  // A schema drops fields, never items.
  return pairByGuess(sent, copy).flatMap((partner, index) =>
    partner < 0 ? [] : missingIn(sent[index], copy[partner], [...path, itemStep(index, sent[index])], ignored),
  );
}

export const missingFields = (sent: KubeObject, copy: KubeObject, ignored: readonly string[]): MissingField[] =>
  missingIn({ ...sent, metadata: undefined, status: undefined }, copy, [], [...ignored, ...discardedFieldsOf(sent)]);
