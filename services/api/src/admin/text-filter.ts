import { groupKindOf, keyOf, type ObjectReference } from '@flotilla/kube';
import type { Catalog } from '@flotilla/kube/built-in';

/** `text` is the workload's `searchTextOf`, which a long list keeps. */
type Test = (workload: ObjectReference, text: string) => boolean;

export const searchTextOf = (workload: ObjectReference): string => `${workload.kind}/${keyOf(workload)}`.toLowerCase();

function testFor(word: string, catalog: Catalog): Test {
  const [, written, rest = ''] = /^([^/]+)\/(.*)$/s.exec(word) ?? [];
  const kinds = written ? catalog.named(written).map(groupKindOf) : [];
  return (workload, text) =>
    text.includes(word) ||
    (kinds.length > 0 && text.includes(rest, text.indexOf('/') + 1) && kinds.includes(groupKindOf(workload)));
}

/** Each word must be part of `kind/namespace/name`, or name the workload as kubectl would: `deploy/web`. */
export function searchFor(words: string, catalog: Catalog): Test {
  const tests = words
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => testFor(word, catalog));
  return (workload, text) => tests.every((test) => test(workload, text));
}
