// The objects in users' files.
import { FlotillaError } from '@flotilla/base';
import { objectAt, stringAt, valueAt, type YamlDocument } from '@flotilla/base/json';
import { groupKindOf, type KubeObject, withMetadata } from '@flotilla/kube';
import { withStringDataFolded } from '@flotilla/kube/built-in';
import { readDocuments } from '../../files/documents.ts';

export interface Manifest extends Pick<YamlDocument, 'placeOf'> {
  readonly object: KubeObject;
}

/** Without what ties it to an earlier object. Nobody owns a Secret's `stringData`, so a key dropped from it would stay. */
function asApplied(saved: KubeObject): KubeObject {
  const object = withMetadata(saved, { managedFields: undefined, uid: undefined, resourceVersion: undefined });
  const texts = objectAt(object, 'stringData');
  const isText = texts && Object.values(texts).every((value) => typeof value === 'string');
  return groupKindOf(object) === 'Secret.' && isText ? withStringDataFolded(object) : object;
}

function manifestIn({ value, placeOf }: YamlDocument): Manifest {
  const lacking = ['apiVersion', 'kind', 'metadata.name'].find((field) => !stringAt(value, ...field.split('.')));
  if (!lacking) return { object: asApplied(value as KubeObject), placeOf };
  const why = objectAt(value)
    ? `${lacking} ${valueAt(value, ...lacking.split('.')) ? 'must be text' : 'is not set'}`
    : 'this is not an object';
  throw new FlotillaError('BadRequest', `${placeOf(lacking)}: ${why}`);
}

export async function readManifests(
  sources: readonly string[],
  options: { readonly recursive?: boolean },
): Promise<Manifest[]> {
  const manifests = (await readDocuments(sources, options)).map(manifestIn);
  if (manifests.length === 0) throw new FlotillaError('BadRequest', `there is no object in ${sources.join(', ')}`);
  return manifests;
}
