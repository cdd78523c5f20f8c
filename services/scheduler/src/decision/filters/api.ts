import type { Filter } from './filter.ts';

/** A cluster that holds the workload passes, so that a gap in its discovery moves nothing. */
export const servesApi: Filter =
  ({ profile, held }) =>
  ({ name, index }) =>
    profile.servesApi[index] || held.has(name)
      ? undefined
      : { code: 'ApiNotServed', phrase: 'did not have the API resource' };
