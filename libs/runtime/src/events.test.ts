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

test('events about one object for one reason fold into one event', async () => {
  const { record, stored } = await setUp();
  for (const message of ['one', 'two']) record(normalEvent(role('Team:Reader'), 'Synced', message));
  await expect.poll(stored).toMatchObject([{ count: 2, message: 'two', involvedObject: { name: 'Team:Reader' } }]);
  record(normalEvent(role('Team:Reader'), 'Synced', 'three'));
  await expect.poll(stored).toMatchObject([{ count: 3, message: 'three', metadata: { namespace: 'default' } }]);
});

test('a flood is cut short, and does not crowd out a warning', async () => {
  const { record, stored } = await setUp();
  for (let index = 0; index < 5000; index++) record(normalEvent(role(`r${index}`), 'Synced', ''));
  record(warningEvent(role('broken'), 'SyncFailed', ''));
  await expect.poll(stored).toHaveLength(501);
  expect(await stored()).toContainEqual(expect.objectContaining({ type: 'Warning' }));
});
