export { startCleanup } from './cleanup/cleanup.ts';
export { ensureNamespaces } from './namespaces.ts';
export type { Column, Columns } from './request.ts';
export { parseLabelSelector } from './selectors.ts';
export { type KubeServerOptions, serveKubernetes } from './server.ts';
export { ageOf, column, wide } from './columns.ts';
export type { Visit } from './doorman.ts';
