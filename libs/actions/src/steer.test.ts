import { FlotillaError } from '@flotilla/base';
import { Steering } from '@flotilla/kinds/binding';
import { expect, test } from 'vitest';
import { steer } from './steer.ts';

test('two approvals by annotation at the same moment both count', async () => {
  const holder = { metadata: { namespace: 'shop', name: 'web-deployment', resourceVersion: '1', annotations: {} } };
  let { metadata } = holder;
  const client = {
    async request(method, _, body) {
      if (method === 'POST') throw new FlotillaError('Forbidden', 'no RolloutApprovals');
      if (method === 'GET') return { metadata };
      const { resourceVersion = metadata.resourceVersion, annotations } = body.metadata;
      if (resourceVersion !== metadata.resourceVersion) throw new FlotillaError('Conflict', 'it has changed');
      metadata = { ...metadata, annotations, resourceVersion: String(Number(resourceVersion) + 1) };
    },
  };
  const subject = { holder, rollout: { revision: 2 }, isRelease: false };
  await Promise.all(['canary', 'rest'].map((stage) => steer(client, subject, { verb: 'approve', stage })));
  expect(metadata.annotations).toEqual({ [Steering.approved]: '2/canary,2/rest' });
});
