import type { Taint, Toleration } from '@flotilla/model';
import type { Filter } from './filter.ts';

const tolerates = ({ key, operator, value = '', effect }: Toleration, taint: Taint) =>
  (!effect || effect === taint.effect) &&
  (!key || key === taint.key) &&
  (operator === 'Exists' || value === (taint.value ?? ''));

/** A cluster that holds the workload passes: a taint keeps newcomers out, and only an eviction moves what is there. */
export const taintsTolerated: Filter = ({ name, cluster }, { held, placement }) => {
  if (held.has(name)) return undefined;
  const taint = cluster.spec.taints?.find(
    (one) =>
      one.effect !== 'PreferNoSchedule' &&
      !placement.clusterTolerations?.some((toleration) => tolerates(toleration, one)),
  );
  return (
    taint && `cluster(s) had untolerated taint {${taint.key}${taint.value ? `=${taint.value}` : ''}:${taint.effect}}`
  );
};
