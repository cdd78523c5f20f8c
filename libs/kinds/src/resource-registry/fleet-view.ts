// What the server and the clients of the fleet view agree on.

/** In place of a cluster's name, before `/proxy`. */
export const ALL_CLUSTERS = '*';

/** After that proxy's path, for tools that expect one cluster. */
export const FLEET_SEGMENT = 'fleet';

/** How a warning starts that names clusters which are missing from an answer. */
export const GAP_WARNING = 'the answer leaves out';
