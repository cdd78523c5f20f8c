import type { KubeObject } from '@flotilla/kube';

/** A write comes back twice: in its reply, which is acted on, and through the watch, which then need not be. */
export class OwnWrites {
  /** By the key of the Work. */
  readonly #expected = new Map<string, Promise<string | undefined>>();

  expect(key: string, reply: Promise<KubeObject>): void {
    const version = reply.then(
      ({ metadata }) => metadata.resourceVersion,
      () => void this.#expected.delete(key),
    );
    this.#expected.set(key, version);
  }

  /** Calls back unless the copy is just as our last write left it. The watch can be quicker than the reply. */
  unlessOwn(key: string, copy: KubeObject | undefined, onChange: () => void): void {
    const version = this.#expected.get(key);
    this.#expected.delete(key);
    if (copy && version) void version.then((ours) => ours === copy.metadata.resourceVersion || onChange());
    else onChange();
  }
}
