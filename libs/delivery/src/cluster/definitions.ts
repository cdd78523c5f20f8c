import { type Clock, ignoring } from '@flotilla/base';
import { generationOf, type KubeObject, splitApiVersion, uidOf } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { type KubeClient, METADATA_ONLY, pathOf, type ResourceType } from '@flotilla/kube-client';

export const DEFINITION_POLL_MS = 10_000;

interface Revision {
  /** Absent if no CustomResourceDefinition defines the kind. */
  readonly id?: string;
  /** When it was first seen. */
  readonly since: number;
}

/** Which revision of its CustomResourceDefinition a member has for a kind. All the Works of a kind share one request. */
export class Definitions {
  readonly #byName = new Map<string, { readonly askedAt: number; readonly revision: Promise<Revision> }>();

  constructor(
    private readonly client: KubeClient,
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {}

  revisionOf({ apiVersion, plural }: ResourceType): Promise<Revision> {
    const { group } = splitApiVersion(apiVersion);
    // The group of a custom resource must have a dot.
    if (!group.includes('.')) return Promise.resolve({ since: -Infinity });
    const [name, now] = [`${plural}.${group}`, this.clock.monotonic()];
    const last = this.#byName.get(name);
    if (last && now < last.askedAt + DEFINITION_POLL_MS) return last.revision;
    const revision = this.#read(name, last?.revision);
    this.#byName.set(name, { askedAt: now, revision });
    return revision;
  }

  async #read(name: string, earlier: Promise<Revision> | undefined): Promise<Revision> {
    const before = await earlier?.catch(() => undefined);
    const path = pathOf(builtIn.CustomResourceDefinition, { name });
    const definition = (await this.client
      .request('GET', path, { accept: METADATA_ONLY, signal: this.signal })
      .catch(ignoring('NotFound', 'Forbidden'))) as KubeObject | undefined;
    const id = definition && `${uidOf(definition)}/${generationOf(definition)}`;
    return before && before.id === id ? before : { id, since: this.clock.monotonic() };
  }
}
