import { digestOf } from '@flotilla/base';
import type { Lister } from '@flotilla/controller';
import { manifestsOf, type Work } from '@flotilla/kinds/work';
import { keyOf, type ObjectType, typeKeyOf, withMetadata } from '@flotilla/kube';
import { toJsonBytes, type wire } from '@flotilla/rpc';

/** Small, since on a slow link an edit or a reply waits behind what has been sent. */
const [MAX_CHANGES_IN_MESSAGE, MAX_BYTES_IN_MESSAGE] = [200, 64 << 10];

/** A change of status leaves the spec as the same object. */
const specDigests = new WeakMap<Work['spec'], string>();

const asSent = (work: Work) =>
  withMetadata(work, { resourceVersion: undefined, managedFields: undefined, ownerReferences: undefined });

/** Of the content, since a store that was restored gives the same generation to other specs. */
export function workDigestOf(work: Work): string {
  const ofSpec = specDigests.get(work.spec) ?? digestOf(work.spec);
  specDigests.set(work.spec, ofSpec);
  return digestOf([ofSpec, asSent(work).metadata]);
}

interface Known {
  readonly digest: string;
  /** What the agent takes the stored status to be. */
  readonly statusDigest?: string;
}

/** Keeps track of what one agent has, and gives what differs from that. */
export class Feed {
  /** By `apiVersion/Kind`, all that have been in its Works. */
  readonly types = new Map<string, ObjectType>();
  readonly #known: Map<string, Known>;
  /** The names of the Works that may differ. An edit does not wait behind the backlog. */
  readonly #urgent = new Set<string>();
  readonly #backlog: Set<string>;

  constructor(
    private readonly works: Lister<Work>,
    private readonly namespace: string,
    digests: Readonly<Record<string, string>>,
  ) {
    this.#known = new Map(Object.entries(digests).map(([name, digest]) => [name, { digest }]));
    this.#backlog = new Set([...works.values().map(({ metadata }) => metadata.name), ...this.#known.keys()]);
    for (const work of works.values()) this.#noteTypes(work);
  }

  get hasMore(): boolean {
    return this.#urgent.size + this.#backlog.size > 0;
  }

  workNamed(name: string): Work | undefined {
    return this.works.get(keyOf({ namespace: this.namespace, name }));
  }

  noteChange(name: string, isBulk: boolean): void {
    (isBulk ? this.#backlog : this.#urgent).add(name);
  }

  /** If what was reported is not what ends up stored, the agent is told, and reports again. */
  noteReported(name: string, statusDigest: string): void {
    const known = this.#known.get(name);
    if (known) this.#known.set(name, { ...known, statusDigest });
  }

  /** As much as fits in one message. */
  take(): { works: wire.WorkChange[]; absent: string[] } {
    const [works, absent]: [wire.WorkChange[], string[]] = [[], []];
    let bytes = 0;
    for (const lane of [this.#urgent, this.#backlog]) {
      for (const name of lane) {
        if (works.length + absent.length === MAX_CHANGES_IN_MESSAGE || bytes > MAX_BYTES_IN_MESSAGE) {
          return { works, absent };
        }
        lane.delete(name);
        const work = this.workNamed(name);
        const change = work && this.#changeOf(work);
        if (change) works.push({ ...change, bulk: lane === this.#backlog });
        else if (!work && this.#known.delete(name)) absent.push(name);
        bytes += change?.work?.length ?? 0;
      }
    }
    return { works, absent };
  }

  #changeOf(work: Work): wire.WorkChange | undefined {
    const { name } = work.metadata;
    const [known, digest, statusDigest] = [this.#known.get(name), workDigestOf(work), digestOf(work.status ?? {})];
    if (known?.digest === digest && known.statusDigest === statusDigest) return undefined;
    this.#known.set(name, { digest, statusDigest });
    this.#noteTypes(work);
    return { name, digest, statusDigest, work: known?.digest === digest ? undefined : toJsonBytes(asSent(work)) };
  }

  #noteTypes(work: Work): void {
    for (const { apiVersion, kind } of manifestsOf(work)) {
      this.types.set(typeKeyOf({ apiVersion, kind }), { apiVersion, kind });
    }
  }
}
