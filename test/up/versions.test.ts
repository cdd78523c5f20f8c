// Custom kinds whose versions only a webhook could convert.
import { manifestsOf } from '@flotilla/kinds/work';
import { expect, test } from 'vitest';
import { useDemo } from '../support/demo-fixture.ts';
import * as make from '../support/objects.ts';

const demo = useDemo();

test('an object is delivered in the version that it was written in, and is not shown as another', async () => {
  const group = `${demo.ns}.example.com`;
  const having = (field) => ({
    type: 'object',
    properties: { spec: { type: 'object', properties: { [field]: { type: 'string' } } } },
  });
  const definition = make.definition(group, 'v2', 'Cache', having('capacity'));
  const [older] = make.definition(group, 'v1', 'Cache', having('size')).spec.versions;
  definition.spec.versions.push({ ...older, storage: false });
  for (const member of Object.values(demo.members)) await member.create(definition);
  const webhook = { conversionReviewVersions: ['v1'], clientConfig: { service: { namespace: 'a', name: 'b' } } };
  await demo.control.create({
    ...definition,
    spec: { ...definition.spec, conversion: { strategy: 'Webhook', webhook } },
  });

  const cache = (version, spec) => ({
    apiVersion: `${group}/${version}`,
    kind: 'Cache',
    metadata: { namespace: demo.ns, name: 'pages' },
    spec,
  });
  const written = cache('v1', { size: 'small' });
  await expect.poll(() => demo.control.list(written)).toEqual([]);
  await demo.control.create(written, make.policy('pages', written, make.on('member1')));
  const sent = async () =>
    (await demo.control.list(make.works)).flatMap(manifestsOf).filter(({ kind }) => kind === 'Cache');
  await expect.poll(sent).toMatchObject([{ apiVersion: written.apiVersion, spec: { size: 'small' } }]);

  const refusal = `was written as ${group}/v1, and Flotilla does not call the webhook`;
  await expect(demo.control.get(cache('v2'))).rejects.toThrow(refusal);
  await expect(demo.control.patch(cache('v2'), { spec: { capacity: '1' } })).rejects.toThrow(refusal);
  expect(await demo.control.list(cache('v2'))).toMatchObject([{ apiVersion: written.apiVersion }]);

  await demo.control.patch(written, { spec: { size: 'large' } });
  await expect.poll(sent).toMatchObject([{ apiVersion: written.apiVersion, spec: { size: 'large' } }]);
});
