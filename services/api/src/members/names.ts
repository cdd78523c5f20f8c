// How the fleet view and the metrics APIs name a cluster.

/** In a label selector, it chooses clusters by name. Members are not sent it. */
export const CLUSTER_LABEL = 'flotilla.dev/cluster';

/** No cluster, pod or node has a colon in its name. */
export const qualifiedName = (cluster: string, name: string): string => `${cluster}:${name}`;
