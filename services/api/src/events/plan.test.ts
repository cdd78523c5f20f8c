import { timestamp } from '@flotilla/base';
import { expect, test } from 'vitest';
import { surplusOf } from './plan.ts';

const NOW = Date.UTC(2026, 0, 1);
const event = (name, type, minutesAgo) => ({
  metadata: { name },
  type,
  lastTimestamp: timestamp(NOW - minutesAgo * 60_000),
});
const surplusNames = (events) => surplusOf(events, NOW).map(({ metadata }) => metadata.name);

test('an event goes an hour after it was last seen', () => {
  expect(surplusNames([event('old', 'Warning', 61), event('recent', 'Normal', 59)])).toEqual(['old']);
});

test('of too many, the oldest Normal one goes first', () => {
  const fresh = Array.from({ length: 1999 }, () => event('fresh', 'Normal', 0));
  expect(surplusNames([event('warning', 'Warning', 50), event('older', 'Normal', 1), ...fresh])).toEqual(['older']);
});
