import { FlotillaError, Scope } from '@flotilla/base';
import { ManualClock } from '@flotilla/base/testing';
import { expect, test } from 'vitest';
import { ANSWER_TIMEOUT_MS, CLUSTER_TIMEOUT_MS, fanOut, MAX_CLUSTERS_AT_ONCE, MAX_ITEMS } from './fan-out.ts';
import { gapWarnings } from './gap-warnings.ts';

const THOUSAND = Array.from({ length: 1000 }, (_, index) => `cluster-${index}`);
const never = () => new Promise(() => undefined);
const settle = () => new Promise((resolve) => setImmediate(resolve));
const { signal } = new Scope();

test('a cluster that fails, is silent or says too much is a gap, and the others answer', async () => {
  const clock = new ManualClock();
  const failing = (code) => () => Promise.reject(new FlotillaError(code, 'at 10.0.0.1'));
  const reads = {
    silent: never,
    good: () => Promise.resolve([1]),
    bare: failing('NotFound'),
    closed: failing('Forbidden'),
    broken: failing('InternalError'),
    large: () => Promise.resolve(Array(MAX_ITEMS).fill(1)),
  };
  const result = fanOut(clock, Object.keys(reads), (name) => reads[name](), signal);
  await settle();
  clock.advance(CLUSTER_TIMEOUT_MS);
  const { answers, gaps } = await result;
  expect(answers).toEqual([{ cluster: 'good', items: [1] }]);
  expect(gapWarnings(gaps)).toEqual([
    'the answer leaves out silent (no answer in time)',
    'the answer leaves out bare (the API is not installed there)',
    'the answer leaves out closed (Flotilla may not read this there)',
    'the answer leaves out broken (the request failed)',
    'the answer leaves out large (too many items: ask for a namespace or a selector)',
  ]);
});

test('a thousand clusters are all asked, a few at a time', async () => {
  let [open, most] = [0, 0];
  async function read(name) {
    most = Math.max(most, ++open);
    await settle();
    open--;
    return [name];
  }
  const { answers } = await fanOut(new ManualClock(), THOUSAND, read, signal);
  expect(answers.flatMap(({ items }) => items)).toEqual(THOUSAND);
  expect(most).toBe(MAX_CLUSTERS_AT_ONCE);
});

test('a thousand silent clusters end with the deadline of the whole answer, and fit in one warning', async () => {
  const [clock, asked] = [new ManualClock(), []];
  const result = fanOut(clock, THOUSAND, (name) => never(asked.push(name)), signal);
  const rounds = ANSWER_TIMEOUT_MS / CLUSTER_TIMEOUT_MS;
  for (let round = 0; round < rounds; round++) await settle().then(() => clock.advance(CLUSTER_TIMEOUT_MS));
  expect(gapWarnings((await result).gaps)).toEqual([
    expect.stringMatching(/^the answer leaves out cluster-0, .{0,140} and 988 more \(no answer in time\)$/),
  ]);
  expect(asked).toHaveLength(rounds * MAX_CLUSTERS_AT_ONCE);
});
