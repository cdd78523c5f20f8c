// A Work records what it was rendered from, so that it is not rendered again while that stays the same.
import { hash } from 'node:crypto';
import { own, stringifyJson } from '@flotilla/base/json';
import { generationOf, type KubeObject, withMarks } from '@flotilla/kube';
import { nextGeneration } from '@flotilla/kube/kind';
import { Work } from './kind.ts';

const FINGERPRINT = 'flotilla.dev/fingerprint';
/** Raise it when the same inputs come to give another Work. */
const RENDERER_VERSION = 1;
const LENGTH = 22;

const hashOf = (value: unknown) => hash('sha256', stringifyJson(value), 'base64url').slice(0, LENGTH);

const digests = new WeakMap<KubeObject, string>();

export function digestOfTemplate(template: KubeObject): string {
  const digest = digests.get(template) ?? hashOf(template);
  digests.set(template, digest);
  return digest;
}

/** It covers the Work too, so that someone else's edit of that is undone. */
const fingerprintOf = (
  { metadata: { labels, annotations, ownerReferences } }: Work,
  generation: number,
  inputs: unknown,
) =>
  hashOf([RENDERER_VERSION, inputs, generation, labels, { ...annotations, [FINGERPRINT]: undefined }, ownerReferences]);

export const isRenderedFrom = (inputs: unknown, work: Work | undefined): boolean =>
  work !== undefined && own(work.metadata.annotations, FINGERPRINT) === fingerprintOf(work, generationOf(work), inputs);

export const withFingerprint = (work: Work, storedWork: Work | undefined, inputs: unknown): Work =>
  withMarks(work, {
    annotations: { [FINGERPRINT]: fingerprintOf(work, nextGeneration(Work, storedWork, work), inputs) },
  });
