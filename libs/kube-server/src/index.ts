// The server's end of Kubernetes' REST protocol, over a store.
export { cleanupControllers } from './cleanup/cleanup.ts';
export type { ExtensionApi, ExtensionRequest, ExtensionResource } from './extension.ts';
export { ensureNamespaces } from './namespaces.ts';
export { afterUpdateBy } from './ownership/owners.ts';
export { fieldFilterOf } from './selectors.ts';
export { present, presentList } from './table.ts';
export { type KubeServerOptions, serveKubernetes } from './server.ts';
export type { RequestAccess } from './request-access.ts';
export type { AcceptedWrite, CompletedWrite, ResourceRequest, ServerPorts, Write } from './request.ts';
