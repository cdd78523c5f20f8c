import { afterAll, beforeAll, beforeEach, expect } from 'vitest';
import { copiesOn } from './api.ts';
import { latestMessages } from './events.ts';
import { demo } from './flotilla.ts';
import * as make from './objects.ts';

/** Runs the demo for one test file, with a fresh namespace, `ns`, on every member for each test. */
export function useDemo(start = demo) {
  const it = {
    placed: (object, read) => expect.poll(() => copiesOn(it.members, object, read)),
    read: (object, read) => expect.poll(async () => read(await it.control.get(object))),
    binding: (object, read) => it.read(make.bindingOf(object), read),
    /** The latest messages of the events about an object, by reason. */
    events: ({ kind, metadata: { namespace, name } }) =>
      expect.poll(async () => {
        const query = `fieldSelector=involvedObject.kind=${kind},involvedObject.name=${name}`;
        const events = await it.control.list({ apiVersion: 'v1', kind: 'Event', metadata: { namespace } }, query);
        return latestMessages(events);
      }),
  };
  beforeAll(async () => void Object.assign(it, await start()));
  afterAll(() => it.dispose());
  beforeEach(async () => {
    it.ns = make.uniqueName();
    await it.control.create(make.namespace(it.ns));
    await expect.poll(async () => Object.keys(await copiesOn(it.members, make.namespace(it.ns)))).toHaveLength(3);
  });
  return it;
}
