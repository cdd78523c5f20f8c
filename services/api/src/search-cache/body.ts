import { parseJson, stringifyJson } from '@flotilla/base/json';
import type { KubeObject } from '@flotilla/kube';
import { formOf, type Presentation, presentList } from '@flotilla/kube-server';
import type { Page } from './merge.ts';
import { continueToken, type Position } from './query.ts';

const COMMA = Buffer.from(',');

/** A list's JSON, a page at a time. Its metadata comes last, when it is known whether more follows. */
export async function* listBody(
  presentation: Presentation,
  pages: AsyncIterable<Page>,
): AsyncIterable<Buffer | string> {
  const form = formOf(presentation);
  const field = form === 'table' ? 'rows' : 'items';
  const listOf = (objects: readonly KubeObject[]) => presentList(presentation, objects, {}) as Record<string, unknown>;

  function joined(objects: readonly Buffer[]): Buffer | string {
    // Whole objects pass through as they came, since parsing them would take longer than all the rest.
    if (form === 'whole') return Buffer.concat(objects.flatMap((object) => [COMMA, object]).slice(1));
    const parsed = objects.map((object) => parseJson(object.toString()) as KubeObject);
    return stringifyJson(listOf(parsed)[field]).slice(1, -1);
  }

  const head = stringifyJson({ ...listOf([]), metadata: undefined, [field]: undefined });
  yield `${head.slice(0, -1)},"${field}":[`;
  let [isFirst, next]: [boolean, Position?] = [true];
  for await (const page of pages) {
    next = page.next;
    if (page.objects.length === 0) continue;
    if (!isFirst) yield COMMA;
    isFirst = false;
    yield joined(page.objects);
  }
  yield `],"metadata":${stringifyJson({ continue: next && continueToken(next) })}}`;
}
