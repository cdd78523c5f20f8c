import { Cluster } from '@flotilla/kinds/cluster';
import { ALL_CLUSTERS, FLEET_SEGMENT } from '@flotilla/kinds/resource-registry';
import { pathOf } from '@flotilla/kube-client';

/** The members as one, with their objects under their own names. */
export const ALL_CLUSTERS_PATH = `${pathOf(Cluster, { name: ALL_CLUSTERS })}/proxy`;

/** The same with unique names, and with the members' discovery. */
export const FLEET_PATH = `${ALL_CLUSTERS_PATH}/${FLEET_SEGMENT}`;
