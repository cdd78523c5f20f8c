// How a service reads from the members, Push and Pull alike. Delivery has connections of its own.
export { memberClients, type MemberClients } from './clients.ts';
export * from './metrics.ts';
export { type MemberRoute, memberRoutes } from './routes.ts';
export { combineSeries } from './series.ts';
export { agentLeasesIn, credentialsIn } from './views.ts';
export { type MemberWatches, memberWatches } from './watches.ts';
