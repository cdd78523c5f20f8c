export * from './client.ts';
export * from './discovery.ts';
export type { Endpoint } from './endpoint.ts';
export * from './mirror.ts';
