import { expect, test } from 'vitest';
import { diagnoseService } from './diagnose.ts';

const cluster = (name, ...podCIDRs) => ({ metadata: { name }, status: { nodeSummary: { podCIDRs } } });
const provider = (name, address, { ready = true, port = 'http', range, ...state } = {}) => ({
  cluster: cluster(name, ...(range ? [range] : [])),
  slices: [
    {
      addressType: 'IPv4',
      ports: [{ name: port, protocol: 'TCP' }],
      endpoints: address && [{ addresses: [address], conditions: { ready } }],
    },
  ],
  ...state,
});
const [a, b] = [(state) => provider('a', '10.1.0.1', state), (state) => provider('b', '10.2.0.1', state)];

test.each([
  ['all is well', { providers: [a(), b(), provider('c')] }, []],
  ['no pods', { providers: [provider('a')] }, ['Unhealthy NoEndpoints: It has no endpoints on a.']],
  ['none ready', { providers: [a({ ready: false })] }, ['Unhealthy NoReadyEndpoints']],
  [
    'a wrong port',
    { providers: [a({ port: 'web' })] },
    ['Blocked PortNotMatched: Its port "http" (TCP) matches nothing on a, whose endpoints have "web" (TCP).'],
  ],
  ['a wrong port on one', { providers: [a(), b({ port: 'web' })] }, ['Unhealthy PortNotMatched']],
  [
    'a wrong protocol',
    { providers: [a()], spec: { ports: [{ name: 'http', protocol: 'UDP' }] } },
    ['Blocked PortNotMatched'],
  ],
  [
    "a consumer's range",
    { providers: [a({ range: '10.1.0.0/24' })], consumers: [cluster('c', '10.0.0.0/8'), cluster('d', '10.0.1.0/24')] },
    ['Unhealthy OverlappingPodRanges: Pod ranges overlap: 10.0.0.0/8 on c with 10.1.0.0/24 on a.'],
  ],
  [
    "ranges that only touch, are the same cluster's, or are only consumers'",
    {
      providers: [a({ range: '10.1.0.0/24' })],
      consumers: [cluster('a', '10.1.0.0/24'), cluster('c', '10.1.1.0/24'), cluster('d', '10.1.1.0/24')],
    },
    [],
  ],
  ['one address twice', { providers: [a(), provider('b', '10.1.0.1')] }, ['a and b both have the endpoint 10.1.0.1']],
  ['withdrawn', { providers: [a({ cause: 'x', isWithdrawn: true, port: 'web' }), b()] }, ['Healthy ProviderWithdrawn']],
  ['kept', { providers: [a({ cause: 'x' })] }, ['Unhealthy LastEndpointsKept']],
  ['local traffic', { providers: [a()], spec: { internalTrafficPolicy: 'Local' } }, ['Blocked LocalTrafficOnly']],
])('%s', (_, { providers, consumers = [], spec }, expected) => {
  const service = { spec: { ports: [{ name: 'http', port: 80 }], ...spec } };
  const found = diagnoseService({ service, providers, consumers }).map(
    (one) => `${one.state} ${one.reason}: ${one.message}`,
  );
  expect(found).toEqual(expected.map((part) => expect.stringContaining(part)));
});
