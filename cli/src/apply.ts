import { pathOf } from '@flotilla/kube-client';
import {
  FlotillaError,
  groupKindOf,
  ignoring,
  jsonEqual,
  type KubeObject,
  objectAt,
  splitApiVersion,
  stringAt,
  valueAt,
  withMetadata,
  withStringDataFolded,
  type YamlDocument,
} from '@flotilla/model';
import { Api } from './client/api.ts';
import type { KubeconfigChoice } from './client/kubeconfig.ts';
import { readDocuments } from './manifests.ts';

interface ApplyOptions extends KubeconfigChoice {
  readonly filename: readonly string[];
  readonly recursive?: boolean;
  readonly namespace?: string;
  readonly dryRun?: boolean;
}

interface Manifest extends Pick<YamlDocument, 'placeOf'> {
  readonly object: KubeObject;
}

/** What other objects need, or are changed by, goes first. Otherwise a first copy could go out wrong. */
const FIRST = [
  'Namespace',
  'CustomResourceDefinition',
  'ResourceInterpreterCustomization',
  'RolloutPolicy',
  'ClusterOverridePolicy',
  'OverridePolicy',
  'PropagationPolicy',
  'ClusterPropagationPolicy',
];
const turnOf = ({ object: { kind } }: Manifest) => (FIRST.includes(kind) ? FIRST.indexOf(kind) : FIRST.length);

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

/** The first field that the server's message names. */
const fieldIn = (message: string) =>
  /unknown field "([^"]+)"|(?:is invalid|this is not a \w+): ([^\s:]+): /.exec(message)?.slice(1).find(Boolean);

/** Applies on the server's side, taking over any field that it sets. One object's failure stops no other. */
export async function apply(options: ApplyOptions): Promise<void> {
  const manifests = (await readDocuments(options.filename, options))
    .map(manifestIn)
    .sort((a, b) => turnOf(a) - turnOf(b));
  if (manifests.length === 0) {
    throw new FlotillaError('BadRequest', `there is no object in ${options.filename.join(', ')}`);
  }
  const api = await Api.open(options);
  const query = `?fieldManager=flotilla&force=true&fieldValidation=Strict${options.dryRun ? '&dryRun=All' : ''}`;

  async function applyOne(object: KubeObject): Promise<string> {
    const { apiVersion, kind, metadata } = object;
    const type = await api.typeOf(object);
    const namespace = type.namespaced ? (metadata.namespace ?? options.namespace ?? api.namespace) : undefined;
    if (namespace && options.namespace && namespace !== options.namespace) {
      throw new FlotillaError('BadRequest', `its namespace is "${namespace}", but -n says "${options.namespace}"`);
    }
    const path = pathOf(type, { namespace, name: metadata.name });
    const before = await api.request('GET', path).catch(ignoring('NotFound'));
    const after = await api.request(
      'PATCH',
      path + query,
      withMetadata(object, { namespace }),
      'application/apply-patch+yaml',
    );
    const contentOf = (one: unknown) =>
      withMetadata(
        { ...(one as KubeObject), status: undefined },
        { resourceVersion: undefined, managedFields: undefined },
      );
    const outcome = !before ? 'created' : jsonEqual(contentOf(before), contentOf(after)) ? 'unchanged' : 'configured';
    const name = [kind.toLowerCase(), splitApiVersion(apiVersion).group].filter(Boolean).join('.');
    return `${name}/${metadata.name} ${outcome}${options.dryRun ? ' (dry run)' : ''}`;
  }

  for (const { object, placeOf } of manifests) {
    try {
      console.log(await applyOne(object));
    } catch (error) {
      if (!(error instanceof FlotillaError) || ['ServiceUnavailable', 'Unauthorized'].includes(error.code)) throw error;
      const { message } = error.cause instanceof FlotillaError ? error.cause : error;
      console.error(`error: ${placeOf(fieldIn(message))}: ${object.kind} "${object.metadata.name}": ${message}`);
      process.exitCode = 1;
    }
  }
}
