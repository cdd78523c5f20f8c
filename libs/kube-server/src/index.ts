// The server's end of Kubernetes' REST protocol, over a store.
export { decodeBody, decodeYaml } from './body.ts';
export { cleanupControllers } from './cleanup/cleanup.ts';
export { AGGREGATED_DISCOVERY } from './discovery.ts';
export { commandOf, type ExtensionApi, type ExtensionRequest, type ExtensionResource } from './extension.ts';
export { ensureNamespaces } from './namespaces.ts';
export { afterUpdateBy } from './ownership/owners.ts';
export { fieldFilterOf, selectionOf } from './selectors.ts';
export { editProtobuf, type FieldEdits, protobufText } from './protobuf-edit.ts';
export { sendJson } from './resources.ts';
export { isSet, parseRoute, type ResourcePath, type Route, verbOf, wholeNumber } from './route.ts';
export { failureStatus, warningHeaders } from './status.ts';
export { columnsOf, formOf, present, type Presentation, presentList } from './table.ts';
export { type KubeServerOptions, serveKubernetes } from './server.ts';
export type { SendAsCaller } from './inner-requests.ts';
export { credentialsOf, type RequestAccess } from './request-access.ts';
export type { AcceptedWrite, CompletedWrite, ResourceRequest, ServerPorts, Write } from './request.ts';
