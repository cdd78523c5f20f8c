// The templates that the marker and the syncer look at.
import { SERVED_KINDS } from '@flotilla/kinds';
import { isTemplateKind, type Kind } from '@flotilla/kube/kind';
import { type Cache, DynamicView } from '@flotilla/runtime';

/** Of the built-in kinds only those that scale, so that the service holds no Secrets or ConfigMaps for this. */
const mayHaveReplicas = (kind: Kind) => isTemplateKind(kind) && (kind.scale !== undefined || !kind.builtInSchemaName);

export const openTemplates = (cache: Cache): DynamicView => new DynamicView(cache, SERVED_KINDS, mayHaveReplicas);
