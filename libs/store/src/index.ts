export * from './client-writes.ts';
export * from './contract.ts';
export * from './memory-store.ts';
export * from './object-codec.ts';
export * from './objects.ts';
export * from './operations.ts';
export * from './redis/private-redis.ts';
export * from './redis/redis-store.ts';
