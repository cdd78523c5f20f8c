import type { Filter } from './filter.ts';

/** A cluster that holds the workload passes: a taint keeps newcomers out, and only an eviction moves what is there. */
export const taintsTolerated: Filter = ({ name, taint }, { held }) =>
  !taint || held.has(name)
    ? undefined
    : `cluster(s) had untolerated taint {${taint.key}${taint.value ? `=${taint.value}` : ''}:${taint.effect}}`;
