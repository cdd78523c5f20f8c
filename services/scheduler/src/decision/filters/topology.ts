import { spreadSubjectOf } from '@flotilla/kinds/placement';
import type { Filter } from './filter.ts';

export const hasTopology: Filter = ({ profile, topology }) => {
  if (topology.length === 0) return undefined;
  return ({ index }) => {
    const lacking = topology[profile.groups[index]?.indexOf(undefined) ?? -1];
    return (
      lacking && {
        code: 'TopologyMissing',
        phrase: `did not have ${lacking.spreadByField === 'zone' ? 'zones' : spreadSubjectOf(lacking)} property`,
      }
    );
  };
};
