import { jsonEqual } from '@flotilla/base/json';
import type { ManifestStatus } from '@flotilla/kinds/work';
import { isTerminating, type KubeObject, uidOf } from '@flotilla/kube';

/** A copy, and the digests that it was found to match. */
interface Verified {
  readonly copy: KubeObject;
  readonly delivered?: ManifestStatus['delivered'];
}

const contentOf = ({ metadata: { labels, annotations }, status, ...rest }: KubeObject) => [labels, annotations, rest];

/** The copies that were last found to be exactly as delivered. A change of status then needs no digests. */
export class VerifiedCopies {
  readonly #byManifest = new WeakMap<KubeObject, Verified>();

  note(manifest: KubeObject, { copy, delivered }: Verified): void {
    this.#byManifest.set(manifest, { copy, delivered });
  }

  /** Whether this version of the copy differs from the verified one in nothing that counts. It then takes its place. */
  confirm(manifest: KubeObject, current: Verified): boolean {
    const [{ copy: verified, delivered } = {}, { copy }] = [this.#byManifest.get(manifest), current];
    const isSame = verified && uidOf(verified) === uidOf(copy) && jsonEqual(contentOf(verified), contentOf(copy));
    const holds = isSame === true && !isTerminating(copy) && jsonEqual(delivered, current.delivered);
    if (holds) this.note(manifest, current);
    else this.#byManifest.delete(manifest);
    return holds;
  }
}
