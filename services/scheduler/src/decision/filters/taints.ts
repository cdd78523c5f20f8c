import { describeTaint } from '@flotilla/model';
import type { Filter } from './filter.ts';

/**
 * A cluster that holds the workload passes: a taint keeps newcomers out, and only an eviction moves what is there. A
 * toleration that has run out admits nothing, or what had been evicted would come straight back.
 */
export const taintsTolerated: Filter = ({ name, taint, expiry }, { held, now }) => {
  const barring = taint ?? (expiry && expiry.at <= now ? expiry.taint : undefined);
  return !barring || held.has(name) ? undefined : `cluster(s) had untolerated taint ${describeTaint(barring)}`;
};
