// How copies differ from their manifests, and are left to.
import { stringifyJson } from '@flotilla/base/json';
import type { DriftedField, ManifestStatus } from '@flotilla/kinds/work';
import type { Copy } from './copy.ts';
import type { Reason } from './reasons.ts';

type Difference =
  | {
      readonly state: 'Blocked';
      readonly code: 'FieldContested' | 'FieldsDropped';
      readonly fields: readonly DriftedField[];
    }
  | { readonly state: 'Healthy'; readonly code: 'Drifted'; readonly fields: readonly DriftedField[] }
  | { readonly state: 'Healthy'; readonly code: 'ScaledByMember' };

function* differencesIn({ contested, dropped, drifted, scaledByMember }: ManifestStatus): Iterable<Difference> {
  if (contested) {
    yield {
      state: 'Blocked',
      code: 'FieldContested',
      fields: contested.map(({ field, manager }) => ({ field, manager })),
    };
  }
  if (dropped) yield { state: 'Blocked', code: 'FieldsDropped', fields: dropped.fields.map((field) => ({ field })) };
  if (drifted?.fields) yield { state: 'Healthy', code: 'Drifted', fields: drifted.fields };
  if (scaledByMember) yield { state: 'Healthy', code: 'ScaledByMember' };
}

/** A copy whose report is out of date has none. */
export function differencesOn({ state, work }: Copy): Difference[] {
  if (state !== 'Healthy' && state !== 'Unhealthy') return [];
  return work.status?.manifestStatuses?.flatMap((report) => [...differencesIn(report)]) ?? [];
}

/** Copies that differ in the same way share a reason. */
export function differenceReasons(copies: readonly Copy[]): Reason[] {
  const reasons = new Map<string, Difference & { clusters: string[] }>();
  for (const copy of copies) {
    const { cluster } = copy;
    for (const difference of differencesOn(copy)) {
      const key = stringifyJson(difference);
      reasons.set(key, { ...difference, clusters: [...new Set([...(reasons.get(key)?.clusters ?? []), cluster])] });
    }
  }
  return [...reasons.values()];
}
