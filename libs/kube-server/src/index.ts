export { startCleanup } from './cleanup/cleanup.ts';
export { ensureNamespaces } from './namespaces.ts';
export { type KubeServerOptions, serveKubernetes } from './server.ts';
export type { Visit } from './doorman.ts';
