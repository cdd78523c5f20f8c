export * from './client.ts';
export * from './discovery.ts';
export * from './mirror.ts';
