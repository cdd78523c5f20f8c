// A client for Kubernetes API servers, with discovery and informers.
export * from './client.ts';
export * from './discovery.ts';
export * from './cluster-endpoint.ts';
export * from './endpoint.ts';
export * from './informer.ts';
export { type ServerWatches, SharedWatches } from './shared-watches.ts';
export * from './tokens.ts';
export * from './upgrade.ts';
export { forEachInSlices } from './time-slices.ts';
