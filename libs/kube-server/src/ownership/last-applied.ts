// kubectl's move from client-side to server-side apply, and back.
import { own, parseUntrustedJson, stringifyJson } from '@flotilla/base/json';
import { type KubeObject, LAST_APPLIED, withMarks, withoutMarks } from '@flotilla/kube';
import type { Schema } from '@flotilla/kube/schema';
import { type FieldSet, pathTo } from './field-set.ts';
import { compare, fieldsOf } from './merge.ts';

const lastAppliedTo = (live: KubeObject | undefined, manager: string) =>
  manager === 'kubectl' ? own(live?.metadata.annotations, LAST_APPLIED) : undefined;

/** What kubectl once applied from the client's side and nobody has changed since, and so may take over. */
export function inheritedFields(live: KubeObject | undefined, manager: string, schema: Schema): FieldSet {
  const text = lastAppliedTo(live, manager);
  if (!text) return new Set();
  try {
    const last = parseUntrustedJson(text);
    const { changed, removed } = compare(last, live, schema);
    const untouched = [...fieldsOf(last, schema)].filter((path) => !changed.has(path) && !removed.has(path));
    return new Set([...untouched, pathTo('metadata', 'annotations', LAST_APPLIED)]);
  } catch {
    return new Set();
  }
}

/** Keeps the annotation true, where there is one, so that a client-side apply still works afterwards. */
export const withLastApplied = (
  object: KubeObject,
  live: KubeObject | undefined,
  manager: string,
  applied: KubeObject,
): KubeObject =>
  lastAppliedTo(live, manager)
    ? withMarks(object, {
        annotations: { [LAST_APPLIED]: `${stringifyJson(withoutMarks(applied, [LAST_APPLIED]))}\n` },
      })
    : object;
