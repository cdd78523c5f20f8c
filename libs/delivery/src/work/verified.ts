import { jsonEqual } from '@flotilla/base/json';
import { isTerminating, type KubeObject, uidOf } from '@flotilla/kube';
import type { ApplyResult, WorkManifest } from './target.ts';

const contentOf = ({ metadata: { labels, annotations }, status, ...rest }: KubeObject) => [labels, annotations, rest];

/** The copies that were last found to be exactly as delivered. A change of status then needs no digests. */
export class VerifiedCopies {
  readonly #byManifest = new WeakMap<KubeObject, ApplyResult>();

  note({ manifest }: WorkManifest, { copy, delivered, differences = {}, againAt }: ApplyResult): void {
    const isPlain = againAt === undefined && Object.values<unknown>(differences).every((one) => one === undefined);
    if (isPlain) this.#byManifest.set(manifest, { copy, delivered });
  }

  /** What there is to report, if this version of the copy differs from the verified one in nothing that counts. */
  confirm({ manifest, recorded }: WorkManifest, copy: KubeObject): ApplyResult | undefined {
    const { copy: verified, delivered } = this.#byManifest.get(manifest) ?? {};
    const isSame = verified && uidOf(verified) === uidOf(copy) && jsonEqual(contentOf(verified), contentOf(copy));
    if (!isSame || isTerminating(copy) || !jsonEqual(delivered, recorded?.delivered)) {
      this.#byManifest.delete(manifest);
      return undefined;
    }
    const result = { copy, delivered: recorded?.delivered };
    this.#byManifest.set(manifest, result);
    return result;
  }
}
