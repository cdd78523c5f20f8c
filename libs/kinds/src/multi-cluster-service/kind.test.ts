import { systemEnvironment } from '@flotilla/base';
import { admit, afterCreate, afterUpdate } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import { clustersNamedBy, MultiClusterService, warningsAbout } from './index.ts';

function created(spec, name = 'web', namespace = 'shop') {
  const given = { metadata: { namespace, name }, spec: { types: ['CrossCluster'], ...spec } };
  return afterCreate(MultiClusterService, admit(MultiClusterService, given).object, systemEnvironment);
}

test.each([
  [{}, 'must start with a letter', '1web'],
  [{ types: ['Other'] }, 'spec.types[0]'],
  [{ types: ['CrossCluster', 'LoadBalancer'] }, 'should not contain more than one type'],
  [{ ports: [{ port: 0 }] }, 'spec.ports[0].port'],
  [{ ports: [{ port: 1, name: 'No' }] }, 'spec.ports[0].name'],
  [{ ports: [1, 2].map((port) => ({ port, name: 'http' })) }, 'spec.ports[1].name'],
  [{ consumerClusters: [{ name: 'a/b' }] }, 'spec.consumerClusters[0]'],
])('%j is refused: %s', (spec, fault, name = 'web') => expect(() => created(spec, name)).toThrow(fault));

test("the Service of the members' API servers cannot be shared", () => {
  expect(() => created({}, 'kubernetes', 'default')).toThrow('API servers');
  expect(created({}, 'kubernetes').metadata.name).toBe('kubernetes');
});

test.each([
  [{ spec: { types: [] } }, 'types are immutable'],
  [{ status: { loadBalancer: { ingress: [{ ip: '1.2.3' }] } } }, 'ingress[0].ip'],
  [{ status: { loadBalancer: { ingress: [{ hostname: '1.2.3.4' }] } } }, 'ingress[0].hostname'],
])('the update %j is refused', (change, fault) => {
  const stored = created({});
  expect(() => afterUpdate(MultiClusterService, stored, { ...stored, ...change }, systemEnvironment)).toThrow(fault);
});

test('the deprecated lists count where the new ones are empty, and draw a warning', () => {
  const mcs = created({
    providerClusters: [{ name: 'b' }, { name: 'a' }, { name: 'b' }],
    serviceProvisionClusters: ['x'],
    consumerClusters: [],
    range: { clusterNames: ['c'] },
    ports: [{ port: 80 }],
  });
  expect([clustersNamedBy(mcs, 'Provider'), clustersNamedBy(mcs, 'Consumer')]).toEqual([['a', 'b'], ['c']]);
  expect([...warningsAbout(mcs)].join('\n')).toMatch(
    /ports filters nothing.*\n.*Provision.* ignored.*\n.*range.* used/,
  );
  expect([clustersNamedBy(created({}), 'Provider'), [...warningsAbout(created({}))]]).toEqual([undefined, []]);
});
