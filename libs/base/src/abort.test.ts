import { getEventListeners } from 'node:events';
import { expect, test } from 'vitest';
import { onAbort } from './abort.ts';

test('callbacks share one listener, and those that were not called off run in order', () => {
  const [controller, called] = [new AbortController(), []];
  const [, callOff] = ['a', 'b', 'c'].map((name) => onAbort(controller.signal, () => called.push(name)));
  expect(getEventListeners(controller.signal, 'abort')).toHaveLength(1);
  callOff();
  controller.abort();
  expect(called).toEqual(['a', 'c']);
});
