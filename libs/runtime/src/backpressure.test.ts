import { EventEmitter } from 'node:events';
import { Scope } from '@flotilla/base';
import { ManualClock } from '@flotilla/base/testing';
import { expect, test } from 'vitest';
import { drained } from './backpressure.ts';

test('a slow reader is waited for, and one that has stopped is given up', async () => {
  const [stream, clock, { signal }] = [new EventEmitter(), new ManualClock(), new Scope()];
  const slow = drained(stream, clock, signal);
  clock.advance(29_000);
  stream.emit('drain');
  await expect(slow).resolves.toBeUndefined();
  const stopped = drained(stream, clock, signal);
  clock.advance(30_000);
  await expect(stopped).rejects.toThrow('has read nothing for 30 s');
});
