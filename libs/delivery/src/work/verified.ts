import { jsonEqual } from '@flotilla/base/json';
import { isTerminating, keyOf, type KubeObject, uidOf } from '@flotilla/kube';
import type { ApplyResult, WorkManifest } from './target.ts';

interface Verdict {
  readonly manifest: KubeObject;
  readonly copy: KubeObject;
  readonly delivered: ApplyResult['delivered'];
}

const contentOf = ({ metadata: { labels, annotations }, status, ...content }: KubeObject) => [
  labels,
  annotations,
  content,
];

/** The copies that were last found to be exactly as delivered. A change of status then needs no digests. */
export class VerifiedCopies {
  readonly #byWork = new Map<string, Verdict>();

  note({ work, manifest }: WorkManifest, { copy, delivered, differences = {}, againAt }: ApplyResult): void {
    const isPlain = againAt === undefined && Object.values(differences).every((one) => one === undefined);
    if (copy && isPlain) this.#byWork.set(keyOf(work.metadata), { manifest, copy, delivered });
  }

  /** What there is to report, if the verdict also holds for this version of the copy. */
  confirm(item: WorkManifest, copy: KubeObject): ApplyResult | undefined {
    const verdict = this.#byWork.get(keyOf(item.work.metadata));
    const holds =
      verdict?.manifest === item.manifest &&
      jsonEqual(verdict.delivered, item.recorded?.delivered) &&
      uidOf(verdict.copy) === uidOf(copy) &&
      !isTerminating(copy) &&
      jsonEqual(contentOf(verdict.copy), contentOf(copy));
    if (!holds) {
      this.forget(keyOf(item.work.metadata));
      return undefined;
    }
    const result = { copy, delivered: item.recorded?.delivered };
    this.note(item, result);
    return result;
  }

  forget(key: string): void {
    this.#byWork.delete(key);
  }
}
