// Everything in one namespace of a member, of every kind that it serves.
import { FlotillaError, groupBy, ignoring } from '@flotilla/base';
import { listAt, stringAt, valueAt } from '@flotilla/base/json';
import { groupKindOf, type KubeObject } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { builtIn } from '@flotilla/kube/built-in';
import { inParallel } from '../../client/in-parallel.ts';
import { listOn, type Member, type ServedType } from '../../client/member.ts';

/** Records of what has happened. There can be very many, and nobody deploys them. */
const RECORDS = ['Event.', 'Event.events.k8s.io', 'Lease.coordination.k8s.io', 'ControllerRevision.apps'];

export interface Inventory {
  readonly cluster: string;
  readonly objects: readonly KubeObject[];
  /** What could not be looked at. */
  readonly notes: readonly string[];
}

/** Each group's preferred version comes first. */
const apiVersionsIn = (groups: unknown) =>
  listAt(groups, 'groups').flatMap((group) =>
    [valueAt(group, 'preferredVersion'), ...listAt(group, 'versions')].flatMap(
      (one) => stringAt(one, 'groupVersion') ?? [],
    ),
  );

const typesIn = (apiVersion: string, list: unknown): ServedType[] =>
  listAt(list, 'resources').flatMap((resource) => {
    const [plural = '', kind = ''] = [stringAt(resource, 'name'), stringAt(resource, 'kind')];
    const isStored = ['list', 'create', 'update'].every((verb) => listAt(resource, 'verbs').includes(verb));
    return isStored && valueAt(resource, 'namespaced') === true && !plural.includes('/')
      ? { apiVersion, kind, plural }
      : [];
  });

async function discover(member: Member) {
  const apiVersions = [...new Set(['v1', ...apiVersionsIn(await member.read('/apis'))])];
  // One extension that is down, such as a metrics server, need not stop the rest.
  const lists = await inParallel(apiVersions, (apiVersion) =>
    member
      .read(pathOf({ apiVersion, plural: '' }).slice(0, -1))
      .catch(ignoring('InternalError', 'ServiceUnavailable', 'Forbidden')),
  );
  const types = apiVersions.flatMap((apiVersion, index) => typesIn(apiVersion, lists[index]));
  return {
    types: [...groupBy(types, groupKindOf)].flatMap(([kind, [preferred]]) => (RECORDS.includes(kind) ? [] : preferred)),
    silent: apiVersions.filter((_, index) => !lists[index]),
  };
}

async function read(member: Member, namespace: string): Promise<Inventory | undefined> {
  const { name: cluster } = member;
  if (!(await member.read(pathOf(builtIn.Namespace, { name: namespace })))) return undefined;
  const { types, silent } = await discover(member);
  const lists = await inParallel(types, (type) => listOn(member, type, namespace).catch(ignoring('Forbidden')));
  const hidden = types.filter((_, index) => !lists[index]).map(({ plural }) => plural);
  const notes = [
    hidden.length > 0 && `You may not list ${hidden.join(', ')} on ${cluster}, so any that are there are left out.`,
    silent.length > 0 &&
      `${cluster} did not say what ${silent.join(', ')} serves, so any objects of that are left out.`,
  ];
  return { cluster, objects: lists.flatMap((list) => list ?? []), notes: notes.filter((note) => note !== false) };
}

/** Nothing if the member has no such namespace. */
export const inventoryOf = (member: Member, namespace: string): Promise<Inventory | undefined> =>
  read(member, namespace).catch((cause: unknown) => {
    if (!(cause instanceof FlotillaError)) throw cause;
    throw new FlotillaError(cause.code, `cannot read ${member.name}: ${cause.message}`, { cause });
  });
