import { manualEnvironment } from '@flotilla/base/testing';
import { normalEvent, warningEvent } from '@flotilla/kube';
import { builtIn, newNamespace } from '@flotilla/kube/built-in';
import { create, MemoryStore } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { EventRecorder } from './events.ts';
import { createLogger } from './log.ts';
import { Runtime } from './runtime.ts';

const role = (name) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'ClusterRole',
  metadata: { name, uid: name },
});

async function setUp() {
  const environment = manualEnvironment();
  const runtime = new Runtime(new MemoryStore(environment.clock), environment, createLogger('silent'));
  onTestFinished(() => runtime.stop());
  await runtime.objects.write(create(builtIn.Namespace, newNamespace('default')));
  const stored = () => (environment.clock.advance(250), runtime.objects.list(builtIn.Event));
  const recorder = new EventRecorder(runtime);
  return { record: (one) => recorder.record(one, 'test'), stored };
}

const countsIn = (events) => Object.fromEntries(events.map(({ message, count }) => [message, count]));

test('each message of one reason has its own count', async () => {
  const { record, stored } = await setUp();
  const say = (message) => record(normalEvent(role('Team:Reader'), 'Synced', message));
  ['one', 'one', 'two'].forEach(say);
  await expect.poll(async () => countsIn(await stored())).toEqual({ one: 2, two: 1 });
  say('one');
  await expect.poll(async () => countsIn(await stored())).toEqual({ one: 3, two: 1 });
  expect((await stored())[0]).toMatchObject({
    involvedObject: { name: 'Team:Reader' },
    metadata: { namespace: 'default' },
  });
});

test('past ten messages the rest share one event, which says so', async () => {
  const { record, stored } = await setUp();
  for (const index of [...Array(100).keys(), 0]) record(normalEvent(role('r'), 'Synced', `m${index}`));
  await expect.poll(stored).toHaveLength(11);
  expect(countsIn(await stored())).toMatchObject({ m0: 2, m9: 1, '(combined from similar events): m99': 90 });
});

test('a flood is cut short, and does not crowd out a warning', async () => {
  const { record, stored } = await setUp();
  for (let index = 0; index < 5000; index++) record(normalEvent(role(`r${index}`), 'Synced', ''));
  record(warningEvent(role('broken'), 'SyncFailed', ''));
  await expect.poll(stored).toHaveLength(501);
  expect(await stored()).toContainEqual(expect.objectContaining({ type: 'Warning' }));
});
