/** On every object that is read across the fleet: the cluster that has it. */
export const SOURCE_ANNOTATION = 'resource.karmada.io/cached-from-cluster';

/** No object has this label. In a selector it names clusters, for clients that can send no parameter of their own. */
export const CLUSTER_SELECTOR_KEY = 'search.flotilla.dev/cluster';
