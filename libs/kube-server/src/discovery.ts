import { splitApiVersion } from '@flotilla/kube';
import { builtIn, type Catalog } from '@flotilla/kube/built-in';
import type { Kind } from '@flotilla/kube/kind';
import { KUBERNETES_VERSION } from '@flotilla/kube/schema';
import type { ExtensionApi } from './extension.ts';
import { SCALE_TYPE } from './scale-type.ts';

export const AGGREGATED_DISCOVERY = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

type Extensions = readonly ExtensionApi[];

const VERBS = ['create', 'delete', 'deletecollection', 'get', 'list', 'patch', 'update', 'watch'];
const SUBRESOURCE_VERBS = ['get', 'patch', 'update'];

export const verbsOf = (kind: Kind): readonly string[] =>
  // One stray request must not be able to empty the whole control plane.
  kind.plural === 'namespaces' ? VERBS.filter((verb) => verb !== 'deletecollection') : (kind.verbs ?? VERBS);

export const pathOfVersion = (apiVersion: string): string => `${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}`;

/** Kubernetes prefers stable to beta to alpha, and then the higher number. */
function precedenceOf(apiVersion: string): number {
  const [, major, stage = '', minor = 0] = /v(\d+)(?:(alpha|beta)(\d+))?$/.exec(apiVersion) ?? [];
  return major ? (['alpha', 'beta', ''].indexOf(stage) + 1) * 1e8 + Number(major) * 1e4 + Number(minor) : 0;
}

/** Each group's apiVersions, the preferred one first. */
function groupsOf({ served }: Catalog, extensions: Extensions): Map<string, string[]> {
  // client-go reports a version with no resources as a failure of discovery.
  const listed = [...served, ...extensions.filter((one) => one.resources().length > 0)];
  const groups = new Map<string, string[]>();
  for (const apiVersion of new Set(listed.map((one) => one.apiVersion))) {
    const { group } = splitApiVersion(apiVersion);
    groups.set(
      group,
      [...(groups.get(group) ?? []), apiVersion].sort((a, b) => precedenceOf(b) - precedenceOf(a)),
    );
  }
  return groups;
}

const kindsIn = ({ served }: Catalog, apiVersion: string): Kind[] =>
  served.filter((kind) => kind.apiVersion === apiVersion);
export const groupVersionKind = ({ apiVersion, kind }: Kind) => ({ ...splitApiVersion(apiVersion), kind });
const singularOf = (kind: Kind) => kind.singular ?? kind.kind.toLowerCase();

const TOKEN_REQUEST = { group: 'authentication.k8s.io', version: 'v1', kind: 'TokenRequest' };

const subresourcesOf = (kind: Kind) => [
  ...(kind.hasStatus ? [{ name: 'status', type: groupVersionKind(kind), verbs: SUBRESOURCE_VERBS }] : []),
  ...(kind.scale ? [{ name: 'scale', type: SCALE_TYPE, verbs: SUBRESOURCE_VERBS }] : []),
  ...(kind === builtIn.ServiceAccount ? [{ name: 'token', type: TOKEN_REQUEST, verbs: ['create'] }] : []),
];

const extensionResourcesIn = (extensions: Extensions, apiVersion: string) =>
  extensions.find((one) => one.apiVersion === apiVersion)?.resources() ?? [];

/** A custom metric, such as `pods/requests`, is a subresource of a resource that has no kind and no verbs of its own. */
function aggregatedExtension(extensions: Extensions, apiVersion: string) {
  const entries = new Map<string, { subresources: object[] }>();
  for (const { name, kind, namespaced, verbs } of extensionResourcesIn(extensions, apiVersion)) {
    const [resource = name, subresource] = name.split('/');
    const scope = namespaced ? 'Namespaced' : 'Cluster';
    const blank = { resource, singularResource: '', scope, verbs: [], subresources: [] as object[] };
    const entry = entries.get(resource) ?? blank;
    const described = { responseKind: { ...splitApiVersion(apiVersion), kind }, verbs };
    if (subresource) entry.subresources.push({ subresource, ...described });
    entries.set(resource, subresource ? entry : { ...entry, ...described });
  }
  return [...entries.values()];
}

function aggregated(catalog: Catalog, extensions: Extensions, isCore: boolean) {
  const resourceOf = (kind: Kind) => ({
    resource: kind.plural,
    singularResource: singularOf(kind),
    responseKind: groupVersionKind(kind),
    scope: kind.namespaced ? 'Namespaced' : 'Cluster',
    verbs: verbsOf(kind),
    shortNames: kind.shortNames,
    categories: kind.categories,
    subresources: subresourcesOf(kind).map(({ name, type, verbs }) => ({
      subresource: name,
      responseKind: type,
      verbs,
    })),
  });
  const versionOf = (apiVersion: string) => ({
    version: splitApiVersion(apiVersion).version,
    resources: [...kindsIn(catalog, apiVersion).map(resourceOf), ...aggregatedExtension(extensions, apiVersion)],
    freshness: 'Current',
  });
  const groups = [...groupsOf(catalog, extensions)].filter(([name]) => (name === '') === isCore);
  const items = groups.map(([name, apiVersions]) => ({ metadata: { name }, versions: apiVersions.map(versionOf) }));
  return { apiVersion: 'apidiscovery.k8s.io/v2', kind: 'APIGroupDiscoveryList', metadata: {}, items };
}

function resourceList(catalog: Catalog, extensions: Extensions, groupVersion: string) {
  const stored = kindsIn(catalog, groupVersion).flatMap((kind) => {
    const { plural, namespaced, shortNames, categories } = kind;
    return [
      {
        name: plural,
        singularName: singularOf(kind),
        namespaced,
        kind: kind.kind,
        verbs: verbsOf(kind),
        shortNames,
        categories,
      },
      ...subresourcesOf(kind).map(({ name, type, verbs }) => ({
        name: `${plural}/${name}`,
        singularName: '',
        namespaced,
        ...type,
        verbs,
      })),
    ];
  });
  const others = extensionResourcesIn(extensions, groupVersion).map((one) => ({ ...one, singularName: '' }));
  return { apiVersion: 'v1', kind: 'APIResourceList', groupVersion, resources: [...stored, ...others] };
}

function legacyGroups(catalog: Catalog, extensions: Extensions) {
  return [...groupsOf(catalog, extensions)]
    .filter(([name]) => name !== '')
    .map(([name, apiVersions]) => {
      const versions = apiVersions.map((one) => ({ groupVersion: one, version: splitApiVersion(one).version }));
      return { name, versions, preferredVersion: versions[0] };
    });
}

/** Answers `/api` and `/apis` in the form that lists every resource at once. */
export const aggregatedDiscovery = (catalog: Catalog, extensions: Extensions, path: string): object | undefined =>
  path === '/api' || path === '/apis' ? aggregated(catalog, extensions, path === '/api') : undefined;

export function discovery(catalog: Catalog, extensions: Extensions, path: string): object | undefined {
  if (path === '/version') {
    const [major, minor] = KUBERNETES_VERSION.slice(1).split('.');
    // Generated clients require every field, even those that say nothing of a program that is not written in Go.
    const build = { gitCommit: '', gitTreeState: '', buildDate: '', goVersion: '', compiler: '' };
    return { major, minor, gitVersion: KUBERNETES_VERSION, ...build, platform: `${process.platform}/${process.arch}` };
  }
  if (path === '/api') return { kind: 'APIVersions', versions: ['v1'], serverAddressByClientCIDRs: [] };
  if (path === '/apis') return { apiVersion: 'v1', kind: 'APIGroupList', groups: legacyGroups(catalog, extensions) };
  const apiVersion = [...catalog.served, ...extensions].find(
    (one) => path === `/${pathOfVersion(one.apiVersion)}`,
  )?.apiVersion;
  if (apiVersion) return resourceList(catalog, extensions, apiVersion);
  const group = legacyGroups(catalog, extensions).find(({ name }) => path === `/apis/${name}`);
  return group && { apiVersion: 'v1', kind: 'APIGroup', ...group };
}
