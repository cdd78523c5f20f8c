import { expect, test } from 'vitest';
import { deletionsIn } from './member.ts';

test('a delete counts unless the member refused it', () => {
  const event = (name, code) => ({
    auditID: name,
    verb: 'delete',
    objectRef: { resource: 'deployments', namespace: 'chaos', name },
    requestReceivedTimestamp: '1970-01-01T00:00:01.000000Z',
    responseStatus: code && { code },
  });
  const events = [event('done'), event('done', 200), event('refused'), event('refused', 409), event('cut-off')];
  expect(deletionsIn(events.map((one) => `${JSON.stringify(one)}\n`).join(''), 'east')).toEqual([
    { member: 'east', key: 'Deployment/chaos/done', at: 1000 },
    { member: 'east', key: 'Deployment/chaos/cut-off', at: 1000 },
  ]);
});
