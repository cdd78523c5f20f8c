// Finds the resource that a user means, among those that the members serve.
import { FlotillaError, ignoring } from '@flotilla/base';
import { listAt, stringAt, valueAt } from '@flotilla/base/json';
import { builtIn } from '@flotilla/kube/built-in';
import { aliasesOf, parseWrittenKind } from '@flotilla/kube/kind';
import { pathOf } from '@flotilla/kube-client';
import type { ServedType } from '../../client/member.ts';

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';

export interface Resource extends ServedType {
  readonly namespaced: boolean;
  readonly aliases: readonly unknown[];
}

type Read = (path: string, accept?: string) => Promise<unknown>;

/** From an entry of either form of discovery. */
function resourceOf(apiVersion: string, entry: unknown): Resource {
  const plural = stringAt(entry, 'resource') ?? stringAt(entry, 'name') ?? '';
  const kind = stringAt(entry, 'responseKind', 'kind') ?? stringAt(entry, 'kind') ?? '';
  const singular = stringAt(entry, 'singularResource') ?? stringAt(entry, 'singularName');
  return {
    apiVersion,
    plural,
    kind,
    namespaced: valueAt(entry, 'scope') === 'Namespaced' || valueAt(entry, 'namespaced') === true,
    aliases: [plural, kind.toLowerCase(), singular, ...listAt(entry, 'shortNames')],
  };
}

/** Each group's preferred version comes first. */
async function resourcesUnder(read: Read, prefix: string): Promise<Resource[]> {
  const root = await read(prefix, AGGREGATED);
  if (stringAt(root, 'kind') === 'APIGroupDiscoveryList') {
    return listAt(root, 'items').flatMap((group) =>
      listAt(group, 'versions').flatMap((version) => {
        const apiVersion = [stringAt(group, 'metadata', 'name'), stringAt(version, 'version')]
          .filter(Boolean)
          .join('/');
        return listAt(version, 'resources').map((entry) => resourceOf(apiVersion, entry));
      }),
    );
  }
  const ofGroups = listAt(root, 'groups').flatMap((group) => listAt(group, 'versions'));
  const apiVersions = [...listAt(root, 'versions'), ...ofGroups.map((one) => valueAt(one, 'groupVersion'))].map(String);
  const lists = apiVersions.map(async (apiVersion) => {
    const list = await read(pathOf({ apiVersion, plural: '' })).catch(ignoring('NotFound', 'ServiceUnavailable'));
    return listAt(list, 'resources').map((entry) => resourceOf(apiVersion, entry));
  });
  return (await Promise.all(lists)).flat().filter(({ plural }) => !plural.includes('/'));
}

/** As with kubectl, the core group comes first, so `pods` are not those of `metrics.k8s.io`. */
export async function findResource(read: Read, written: string): Promise<Resource> {
  const { alias, admits } = parseWrittenKind(written);
  // Discovery asks every member, and so would double the wait for one that hangs.
  const known = Object.values(builtIn).find((kind) => aliasesOf(kind).includes(alias) && admits(kind.apiVersion));
  if (known) return { ...known, aliases: aliasesOf(known) };
  for (const prefix of ['/api', '/apis']) {
    const resources = await resourcesUnder(read, prefix);
    const found = resources.find(({ aliases, apiVersion }) => alias && aliases.includes(alias) && admits(apiVersion));
    if (found) return found;
  }
  const advice = /^all$|,/.test(written) ? ': ask for one kind at a time' : '';
  throw new FlotillaError('NotFound', `no cluster has a resource type "${written}"${advice}`);
}
