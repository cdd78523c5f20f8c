import { Tasks } from '@flotilla/base';
import { ManualClock } from '@flotilla/base/testing';
import { expect, onTestFinished, test } from 'vitest';
import { MemberSlices } from './member-slices.ts';

const cluster = (name, namespaces) => ({
  metadata: { name, uid: name },
  spec: { syncMode: 'Pull' },
  status: { agent: { namespaces } },
});

function start() {
  const [clock, opened] = [new ManualClock(), []];
  const tasks = new Tasks(clock);
  const slices = new MemberSlices({ clock, tasks }, (name, spec, signal) => {
    opened.push({ name, spec, signal });
    return { isListed: true, read: async () => new Map() };
  });
  onTestFinished(() => slices.followNone());
  const open = () => opened.flatMap(({ name, spec, signal }) => (signal.aborted ? [] : name + spec.path.slice(25)));
  return { clock, slices, opened, open };
}

test('a member has one watch while it provides anything, or one for each namespace if its agent is limited', () => {
  const { slices, open } = start();
  const both = [cluster('a'), cluster('b', ['shop', 'lab'])];
  for (const service of ['shop/web', 'shop/cart', 'lab/web']) slices.follow(service, both);
  expect(open()).toEqual(['a/endpointslices', 'b/namespaces/shop/endpointslices', 'b/namespaces/lab/endpointslices']);
  slices.follow('shop/web', []);
  slices.follow('lab/web', []);
  expect(open()).toEqual(['a/endpointslices', 'b/namespaces/shop/endpointslices']);
  slices.follow('shop/cart', []);
  expect(open()).toEqual([]);
});

test('a member with too much is dropped, counts as unknown, and is tried again', async () => {
  const { clock, slices, opened, open } = start();
  slices.follow('shop/web', [cluster('a')]);
  const read = () => expect.poll(() => slices.read('shop/web', 'a'), { interval: 1 });
  await read().toEqual({ slices: [] });
  opened[0].spec.onChange(undefined, { service: 'lab/other', name: 'large', bytes: 65 << 20 });
  await read().toEqual({ fault: 'its slices cannot be read: together they are over 64 MiB' });
  expect(open()).toEqual([]);
  await expect.poll(async () => (await clock.advance(60_000), open()), { interval: 1 }).toHaveLength(1);
  await read().toEqual({ slices: [] });
});
