import { spreadSubjectOf } from '@flotilla/model';
import type { Filter } from './filter.ts';

export const hasTopology: Filter = ({ groups }, { topology }) => {
  const lacking = topology.find((_, index) => groups[index] === undefined);
  return (
    lacking &&
    `cluster(s) did not have ${lacking.spreadByField === 'zone' ? 'zones' : spreadSubjectOf(lacking)} property`
  );
};
