import type { Filter } from './filter.ts';

/** An agent may have rights to only some namespaces. A cluster that holds the workload passes, as for a missing API. */
export const takesNamespace: Filter = ({ profile, held }) =>
  profile.takesNamespace.includes(false)
    ? ({ name, index }) =>
        profile.takesNamespace[index] || held.has(name)
          ? undefined
          : { code: 'NamespaceNotTaken', phrase: 'had an agent that is limited to other namespaces' }
    : undefined;
