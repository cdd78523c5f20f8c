import { FlotillaError } from '@flotilla/base';
import { jsonPatch, parseUntrustedJson } from '@flotilla/base/json';
import type { Kind } from '@flotilla/kube/kind';
import { mergePatch } from './merge-patch.ts';
import { strategicPatch } from './strategic-patch.ts';

type Apply = (original: unknown, patch: unknown) => unknown;

/** The kinds of patch that a kind takes, by Content-Type. Only a built-in schema has merge keys. */
export function patchTypesOf({ builtInSchemaName, schema }: Kind): Map<string, Apply> {
  const types = new Map<string, Apply>([
    ['application/json-patch+json', jsonPatch],
    ['application/merge-patch+json', mergePatch],
  ]);
  if (!builtInSchemaName) return types;
  return types.set('application/strategic-merge-patch+json', (original, patch) =>
    strategicPatch(original, patch, schema),
  );
}

export function patcher(kind: Kind, contentType: string, body: Buffer): (original: unknown) => unknown {
  const types = patchTypesOf(kind);
  const apply = types.get(contentType);
  if (!apply) {
    const accepted = [...types.keys()].join(', ');
    throw new FlotillaError(
      'UnsupportedMediaType',
      `Content-Type "${contentType}" is not supported: a ${kind.kind} takes ${accepted} or server-side apply`,
    );
  }
  const patch = parseUntrustedJson(body.toString());
  return (original) => apply(original, patch);
}
