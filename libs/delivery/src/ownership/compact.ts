import { stringifyJson } from '@flotilla/base/json';
import { type KubeObject, withMetadata } from '@flotilla/kube';

const MOST_SHAPES = 1000;

/** For a cache of copies. The record of a copy's owners is as large as the copy, but most copies have the same one. */
export function sharingFieldSets(): (copy: KubeObject) => KubeObject {
  const shapes = new Map<string, unknown>();
  function shared(fieldsV1: unknown): unknown {
    const shape = stringifyJson(fieldsV1 ?? {});
    if (shapes.size >= MOST_SHAPES) shapes.clear();
    if (!shapes.has(shape)) shapes.set(shape, fieldsV1);
    return shapes.get(shape);
  }
  return (copy) =>
    withMetadata(copy, {
      managedFields: copy.metadata.managedFields
        ?.filter(({ subresource }) => subresource !== 'status')
        .map((entry) => ({ ...entry, fieldsV1: shared(entry.fieldsV1) })),
    });
}
