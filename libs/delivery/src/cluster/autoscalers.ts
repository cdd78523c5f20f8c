import { ignoring } from '@flotilla/base';
import { targetIdentityOf } from '@flotilla/kinds/federated-hpa';
import { identify, type KubeObject } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import type { InformerSpec, ResourceType } from '@flotilla/kube-client';
import type { Followed } from './followed.ts';

/** Which copies have a HorizontalPodAutoscaler on the member, whoever made it. They are followed from the first question. */
export class Autoscalers {
  #followed?: Followed<string>;
  readonly #countByTarget = new Map<string, number>();
  /** The key of the Work of each copy that was found to have one. */
  readonly #workByTarget = new Map<string, string>();

  constructor(
    private readonly follow: (type: ResourceType, spec: Omit<InformerSpec<string>, 'path'>) => Followed<string>,
    private readonly onRelease: (workKey: string) => void,
  ) {}

  async isScaling(copy: KubeObject, workKey: string, signal: AbortSignal): Promise<boolean> {
    this.#followed ??= this.follow(builtIn.HorizontalPodAutoscaler, {
      reduce: targetIdentityOf,
      onChange: (before, after) => {
        if (after !== undefined) this.#count(after, 1);
        if (before !== undefined) this.#count(before, -1);
      },
    });
    // Credentials that may not list them must still be able to scale a copy.
    await this.#followed.read(copy.metadata.namespace, signal).catch(ignoring('Forbidden', 'NotFound'));
    const isScaled = this.#countByTarget.has(identify(copy));
    if (isScaled) this.#workByTarget.set(identify(copy), workKey);
    return isScaled;
  }

  #count(target: string, change: number): void {
    const count = (this.#countByTarget.get(target) ?? 0) + change;
    if (count > 0) return void this.#countByTarget.set(target, count);
    const workKey = this.#workByTarget.get(target);
    this.#countByTarget.delete(target);
    this.#workByTarget.delete(target);
    if (workKey) this.onRelease(workKey);
  }
}
