import { expect, test } from 'vitest';
import { readSlice } from './read.ts';

const endpoint = { addresses: ['10.0.0.1'] };
const read = (fields, labels) =>
  readSlice({
    metadata: { namespace: 'shop', name: 'web-1', labels: { 'kubernetes.io/service-name': 'web', ...labels } },
    addressType: 'IPv4',
    endpoints: [endpoint],
    ...fields,
  });

test('only what another cluster can use is kept', () => {
  const endpoints = [{ ...endpoint, conditions: { ready: false, other: 1 }, nodeName: 'node', hints: {} }];
  const { service, slice } = read({ endpoints, ports: [{ port: 80 }], extra: true }, { app: 'web' });
  expect(service).toBe('shop/web');
  expect(slice).toEqual({
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: { namespace: 'shop', name: 'web-1', labels: { 'kubernetes.io/service-name': 'web' } },
    addressType: 'IPv4',
    endpoints: [{ ...endpoint, conditions: { ready: false } }],
    ports: [{ name: '', protocol: 'TCP', port: 80 }],
  });
});

test.each([
  { 'endpointslice.kubernetes.io/managed-by': 'endpointslice-controller.karmada.io' },
  { 'endpointslice.kubernetes.io/managed-by': 'endpointslice-dispatch-controller.karmada.io' },
  { 'kubernetes.io/service-name': undefined },
  { 'kubernetes.io/service-name': 'other/web' },
])('a slice with %j is not collected', (labels) => expect(read({}, labels)).toBeUndefined());

test.each([
  ['addressType', { addressType: 7 }],
  ['must be an IPv6 address', { addressType: 'IPv6' }],
  ['other machines can reach', { endpoints: [{ addresses: ['169.254.0.9'] }] }],
  ['the number of endpoints[0].addresses', { endpoints: [null] }],
  ['the number of endpoints', { endpoints: Array(1001).fill(endpoint) }],
  ['hostname', { endpoints: [{ ...endpoint, hostname: 'A B' }] }],
  ['its size', { endpoints: [{ ...endpoint, zone: 'z'.repeat(600_000) }] }],
  ['repeat a name', { ports: [{}, {}] }],
  ['ports[0].port', { ports: [{ port: 1.5 }] }],
])('a slice is refused for: %s', (fault, fields) => {
  expect(read(fields)).toEqual({
    service: 'shop/web',
    name: 'web-1',
    bytes: expect.any(Number),
    fault: expect.stringContaining(fault),
  });
});
