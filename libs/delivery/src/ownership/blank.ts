import { isList, isObject } from '@flotilla/base/json';

/** What a manifest puts where the member is to fill something in. */
export const isBlank = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  value === '' ||
  ((isList(value) || isObject(value)) && Object.keys(value).length === 0);

/** What a Go server cannot tell from an absent field, and so may leave out. */
export const isZero = (value: unknown): boolean =>
  isBlank(value) || value === false || value === 0 || (isObject(value) && Object.values(value).every(isZero));
