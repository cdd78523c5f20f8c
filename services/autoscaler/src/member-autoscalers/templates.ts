// Both controllers' keys are the identities of templates.
import { SERVED_KINDS } from '@flotilla/kinds';
import { parseIdentity, parseKey } from '@flotilla/kube';
import { isTemplateKind, type Kind } from '@flotilla/kube/kind';
import { type Cache, DynamicView } from '@flotilla/runtime';

/** Of the built-in kinds only those that scale, so that the service holds no Secrets or ConfigMaps for this. */
const mayHaveReplicas = (kind: Kind) => isTemplateKind(kind) && (kind.scale !== undefined || !kind.builtInSchemaName);

export const openTemplates = (cache: Cache): DynamicView => new DynamicView(cache, SERVED_KINDS, mayHaveReplicas);

export const namespaceOf = (identity: string): string => parseKey(parseIdentity(identity).key).namespace ?? '';
