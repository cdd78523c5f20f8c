const EXECUTION_PREFIX = 'karmada-es-';

/** The namespace that holds a cluster's Works. */
export const executionNamespace = (cluster: string): string => EXECUTION_PREFIX + cluster;

export const isExecutionNamespace = (name: string): boolean => name.startsWith(EXECUTION_PREFIX);

/** The cluster whose Works a namespace holds, or an empty name. */
export const clusterOfNamespace = (name: string): string =>
  isExecutionNamespace(name) ? name.slice(EXECUTION_PREFIX.length) : '';
