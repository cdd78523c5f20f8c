import type { Filter } from './filter.ts';

/** Only what takes room can overflow. */
export const withinAffinity: Filter = ({ profile, form }, term) => {
  const tiers = profile.tiers[term] ?? [];
  return ({ index }) => {
    const tier = tiers[index] ?? -1;
    return tier === 0 || (tier > 0 && form !== 'object')
      ? undefined
      : { code: 'AffinityMismatch', phrase: 'did not match the placement cluster affinity constraint' };
  };
};
