// What the leases say of who is running.
import { FlotillaError, type Rotation } from '@flotilla/base';
import { parseJson, stringifyJson } from '@flotilla/base/json';
import type { Lease } from '@flotilla/store';

/** The ids of what a process trusts and encrypts with, by which a rotation knows that it has taken a step. */
interface CredentialsReport {
  readonly authorities?: Rotation<string>;
  readonly encryptionKeys?: Rotation<string>;
  readonly lastUseOfPrevious?: { readonly user: string; readonly time: number };
}

/** Tells a process from other replicas, for people. */
export interface ProcessIdentity {
  /** Its host and process. */
  readonly instance: string;
  readonly version?: string;
  readonly reportCredentials?: () => CredentialsReport;
}

/** What a replica says of itself each time that it renews its leases. */
export interface ReplicaReport extends Omit<ProcessIdentity, 'reportCredentials'> {
  readonly credentials?: CredentialsReport;
  /** By its own clock. Earlier releases report neither this nor their version. */
  readonly time?: number;
  /** Where its RPCs are served, for a service that offers some. */
  readonly address?: string;
  /** Where it is reached from outside the control plane, for the gateway. */
  readonly publicAddress?: string;
  /** How many partitions its service has in all. */
  readonly partitions: number;
  /** How many revisions its cache was behind the store. */
  readonly lag: number;
  /** How many keys its controllers had waiting. */
  readonly queued: number;
}

export interface Replica extends ReplicaReport {
  readonly id: string;
  /** The names of the partition leases that it holds. */
  readonly leases: string[];
}

export const presenceLease = (service: string, replica: string): string => `${service}/replica/${replica}`;
export const partitionLease = (service: string, index: number): string => `${service}/partition/${index}`;

/** Every renewal is sent every holder's note, so a rotation is kept short there, as `CURRENT[,NEXT[,PREVIOUS...]]`. */
interface Note extends Omit<ReplicaReport, 'credentials'> {
  readonly ca?: string;
  readonly keys?: string;
  readonly lastUseOfPrevious?: CredentialsReport['lastUseOfPrevious'];
}

const formatIds = (ids?: Rotation<string>) => ids && [ids.current, ids.next, ...ids.previous].join().replace(/,$/, '');

function parseIds(text?: string): Rotation<string> | undefined {
  const [current, next, ...previous] = text?.split(',') ?? [];
  return current ? { current, next: next || undefined, previous } : undefined;
}

export function encodeReport(whole: ReplicaReport): string {
  if (!whole.credentials) return stringifyJson(whole);
  const { credentials, ...report } = whole;
  const { authorities, encryptionKeys, lastUseOfPrevious } = credentials;
  const note: Note = { ...report, ca: formatIds(authorities), keys: formatIds(encryptionKeys), lastUseOfPrevious };
  return stringifyJson(note);
}

export function reportOf({ holder }: Lease): ReplicaReport {
  const { ca, keys, lastUseOfPrevious, ...report } = parseJson(holder.note) as Note;
  if (!ca) return report;
  return { ...report, credentials: { authorities: parseIds(ca), encryptionKeys: parseIds(keys), lastUseOfPrevious } };
}

/** One for each live replica. Every renewal asks this of every lease, so the cheapest test comes first. */
export function presencesOf(service: string, live: readonly Lease[]): Lease[] {
  const { length } = presenceLease(service, '');
  return live.filter(
    ({ name, holder: { id } }) => name.length === length + id.length && name === presenceLease(service, id),
  );
}

export function replicasOf(service: string, live: readonly Lease[]): Replica[] {
  return presencesOf(service, live).map((presence) => {
    const { id } = presence.holder;
    const leases = live.filter((lease) => lease.holder.id === id && lease !== presence).map(({ name }) => name);
    return { id, ...reportOf(presence), leases };
  });
}

/**
 * Gives the addresses of a service's live replicas in turn. A new epoch ends every lease and no process, so while there
 * is none it keeps to those that it last knew.
 */
export function roundRobin(service: string, leases: () => readonly Lease[]): () => string {
  let [known, addresses, turns]: [readonly Lease[], string[], number] = [[], [], 0];
  return () => {
    if (known !== leases()) {
      known = leases();
      const live = presencesOf(service, known).flatMap((presence) => reportOf(presence).address ?? []);
      if (live.length > 0) addresses = live;
    }
    const address = addresses[turns++ % addresses.length];
    if (!address) throw new FlotillaError('ServiceUnavailable', `no ${service} is running`);
    return address;
  };
}
