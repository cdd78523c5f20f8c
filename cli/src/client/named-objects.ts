// Reads many objects of known names from a member, in few requests.
import { FlotillaError, groupBy } from '@flotilla/base';
import { identify, identityOf, type KubeObject, type ObjectName, typeKeyOf } from '@flotilla/kube';
import { pathOf } from '@flotilla/kube-client';
import { inParallel } from './in-parallel.ts';
import { listOn, type Member, type ServedType } from './member.ts';

/** Beyond these, one wider list is quicker than a request for each. */
const MAX_NAMES_ASKED_FOR = 5;
const MAX_NAMESPACES_LISTED = 20;

export type Wanted = ServedType & ObjectName;

/** By identity: the object, or why it could not be read. One that does not exist has no entry. */
export type Readings = ReadonlyMap<string, KubeObject | FlotillaError>;

/** Objects of one type, and how widely to ask for them. */
interface Batch {
  readonly scope: 'cluster' | 'namespace' | 'name';
  readonly wanted: readonly [Wanted, ...Wanted[]];
}

const byName = (wanted: readonly Wanted[]) => wanted.map((one): Batch => ({ scope: 'name', wanted: [one] }));

const byNamespace = (all: readonly Wanted[]) =>
  [...groupBy(all, ({ namespace }) => namespace).values()].flatMap((wanted): Batch[] =>
    wanted.length > MAX_NAMES_ASKED_FOR ? [{ scope: 'namespace', wanted }] : byName(wanted),
  );

const batchesOf = (all: readonly Wanted[]) =>
  [...groupBy(all, typeKeyOf).values()].flatMap((wanted): Batch[] =>
    new Set(wanted.map(({ namespace }) => namespace)).size > MAX_NAMESPACES_LISTED
      ? [{ scope: 'cluster', wanted }]
      : byNamespace(wanted),
  );

async function readBatch(member: Member, { scope, wanted }: Batch): Promise<KubeObject[]> {
  const [first] = wanted;
  if (scope === 'name') {
    const object = await member.read(pathOf(first, first));
    return object ? [object as KubeObject] : [];
  }
  const identities = new Set(wanted.map(identityOf));
  const namespace = scope === 'namespace' ? first.namespace : undefined;
  return listOn(member, first, namespace, (object) => identities.has(identify(object)));
}

export async function readNamed(member: Member, all: readonly Wanted[]): Promise<Readings> {
  const readings = new Map<string, KubeObject | FlotillaError>();
  // A member that does not answer is not waited for again.
  let outage: FlotillaError | undefined;

  async function read(batch: Batch): Promise<Batch[]> {
    try {
      if (outage) throw outage;
      for (const object of await readBatch(member, batch)) readings.set(identify(object), object);
    } catch (error) {
      if (!(error instanceof FlotillaError)) throw error;
      if (error.code === 'ServiceUnavailable') outage = error;
      // The caller may have rights in some namespaces only.
      if (error.code === 'Forbidden' && batch.scope === 'cluster') return byNamespace(batch.wanted);
      for (const one of batch.wanted) readings.set(identityOf(one), error);
    }
    return [];
  }

  const narrower = await inParallel(batchesOf(all), read);
  await inParallel(narrower.flat(), read);
  return readings;
}
