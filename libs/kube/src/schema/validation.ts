import { type FieldError, parseDuration } from '@flotilla/base';
import type { ObjectMeta, StringMap } from '../object.ts';
import { labelValue, type NameRule, qualifiedName } from './names.ts';

/** Rules are generators, so that one reply can name every fault. */
export type Faults = Iterable<FieldError>;

export function* checkName(field: string, value: string, rule: NameRule): Faults {
  const fault = rule(value);
  if (fault) yield { field, message: `${JSON.stringify(value)} ${fault}` };
}

export function* checkLabels(field: string, labels: StringMap | undefined): Faults {
  for (const [key, value] of Object.entries(labels ?? {})) {
    yield* checkName(field, key, qualifiedName);
    yield* checkName(`${field}[${key}]`, value, labelValue);
  }
}

export function* checkAnnotations(field: string, annotations: StringMap | undefined): Faults {
  for (const key of Object.keys(annotations ?? {})) {
    yield* checkName(field, key, (name) => qualifiedName(name.toLowerCase()));
  }
}

export function* checkEach<T>(
  field: string,
  items: readonly T[] | undefined,
  check: (field: string, item: T) => Faults,
): Faults {
  for (const [index, item] of (items ?? []).entries()) yield* check(`${field}[${index}]`, item);
}

export function* checkRange(field: string, value: number | undefined, least: number, most = Infinity): Faults {
  if (value === undefined) return;
  if (value < least) yield { field, message: `must be greater than or equal to ${least}` };
  if (value > most) yield { field, message: `must be less than or equal to ${most}` };
}

export function* checkMetadata(metadata: ObjectMeta, nameRule: NameRule): Faults {
  if (metadata.name) yield* checkName('metadata.name', metadata.name, nameRule);
  else yield { field: 'metadata.name', message: 'name or generateName is required' };
  yield* checkLabels('metadata.labels', metadata.labels);
  yield* checkAnnotations('metadata.annotations', metadata.annotations);
  yield* checkEach('metadata.finalizers', metadata.finalizers, (field, name) => checkName(field, name, qualifiedName));
  yield* checkEach('metadata.ownerReferences', metadata.ownerReferences, function* (field, owner) {
    for (const key of ['apiVersion', 'kind', 'name', 'uid'] as const) {
      if (!owner[key]) yield { field: `${field}.${key}`, message: 'is required' };
    }
  });
}

/** A year. Any time that far ahead can still be written as a date. */
const MAX_DURATION_MS = 365 * 24 * 3_600_000;

export function* checkDuration(field: string, text: string | undefined): Faults {
  if (text !== undefined && !((parseDuration(text) ?? NaN) <= MAX_DURATION_MS)) {
    yield { field, message: 'must be a duration such as 45s, 5m or 1h30m, of at most a year' };
  }
}
