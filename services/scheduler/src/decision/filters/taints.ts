import type { Filter } from './filter.ts';

/**
 * A cluster that holds the workload passes: a taint keeps newcomers out, and only an eviction moves what is there. A
 * toleration that has run out admits nothing, or what had been evicted would come straight back.
 */
export const taintsTolerated: Filter =
  ({ profile, held, now }) =>
  ({ name, index }) => {
    const taints = profile.taints[index];
    const barring = taints?.barring ?? (taints?.expiry && taints.expiry.at <= now ? taints.expiry.taint : undefined);
    return !barring || held.has(name)
      ? undefined
      : { code: 'TaintUntolerated', phrase: `had untolerated taint ${barring}` };
  };
