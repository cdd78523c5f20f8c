// What Helm is about to install. It stores that before it runs any hook.
import { gunzipSync } from 'node:zlib';
import { FlotillaError } from '@flotilla/base';
import { listAt, own, parseUntrustedJson, parseYamlDocuments, stringAt } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';

const MAX_RELEASE_BYTES = 16 << 20;
const MAX_POLICIES_LENGTH = 1 << 20;
const EARLY_HOOK = /\bpre-(install|upgrade|rollback)\b/;

export const isHelmRelease = (secret: KubeObject): boolean => secret.type === 'helm.sh/release.v1';

export const isPendingRelease = (secret: KubeObject): boolean =>
  isHelmRelease(secret) && own(secret.metadata.labels, 'status')?.startsWith('pending-') === true;

/** Helm creates it, and waits for it, before the rest of the chart. */
export const isEarlyHook = ({ metadata }: KubeObject): boolean =>
  EARLY_HOOK.test(own(metadata.annotations, 'helm.sh/hook') ?? '');

/** Its hooks, and the chart's documents that may be policies. It throws if the Secret is not as Helm writes them. */
export function readRelease(secret: KubeObject): { hooks: readonly unknown[]; policies: unknown[] } {
  // Helm encodes it once, and the Secret again.
  const encoded = Buffer.from(stringAt(secret, 'data', 'release') ?? '', 'base64').toString();
  const release = parseUntrustedJson(
    gunzipSync(Buffer.from(encoded, 'base64'), { maxOutputLength: MAX_RELEASE_BYTES }).toString(),
  );
  // Reading YAML is slow, and a chart's CRDs can be megabytes.
  const documents = (stringAt(release, 'manifest') ?? '')
    .split(/^---$/m)
    .filter((text) => /^[^\w\n\r\u2028\u2029]*apiVersion\W+policy\.karmada\.io\//m.test(text));
  if (documents.reduce((sum, { length }) => sum + length, 0) > MAX_POLICIES_LENGTH) {
    throw new FlotillaError('RequestEntityTooLarge', "the chart's policies have more than 1 MiB");
  }
  return {
    hooks: listAt(release, 'hooks'),
    policies: documents.flatMap((text) => parseYamlDocuments('the chart', text)).map(({ value }) => value),
  };
}
