import { builtIn } from '@flotilla/kube/built-in';
import { expect, test } from 'vitest';
import { decodeProtobuf } from './protobuf.ts';

// The bodies that kubectl 1.34 sends for the command in each test's name.
const BODIES = {
  Deployment:
    'azhzAAoVCgdhcHBzL3YxEgpEZXBsb3ltZW50EroBCh8KA2FwaRIAGgAiACoAMgA4AEIAWgoKA2FwcBIDYXBpEogBCAASDAoKCgNhcHASA2FwaRpuChwKABIAGgAiACoAMgA4AEIAWgoKA2FwcBIDYXBpEk4SMAoFbmdpbngSB25naW54OjEqADIKCgAQABhQIgAqAEIAagByAIABAIgBAJABAKIBABoAMgBCAEoAUgBYAGAAaACCAQCKAQCaAQDCAQAiAgoAKAA4ABoMCAAQABgAIAAoADgAGgAiAA==',
  Secret: 'azhzAAoMCgJ2MRIGU2VjcmV0EioKEwoDa2V5EgAaACIAKgAyADgAQgASBgoBYRIBYhIJCgVlbXB0eRIAGgAaACIA',
  Service:
    'azhzAAoNCgJ2MRIHU2VydmljZRKJAQofCgN3ZWISABoAIgAqADIAOABCAFoKCgNhcHASA3dlYhJiCh4KBzgwLWh0dHASA1RDUBhQIgoIARAAGgRodHRwKAAKGwoHODEtODA4MRIDVENQGFEiBwgAEJE/GgAoABIKCgNhcHASA3dlYhoAIglDbHVzdGVySVA6AEIAUgBaAGAAaAAaAgoAGgAiAA==',
  ResourceQuota: 'azhzAAoTCgJ2MRINUmVzb3VyY2VRdW90YRInChEKAXESABoAIgAqADIAOABCABIQCg4KA2NwdRIHCgUxNTAwbRoAGgAiAA==',
};
const bodyOf = (kind) => Buffer.from(BODIES[kind], 'base64');
const decode = (kind, body = bodyOf(kind)) => decodeProtobuf(body, builtIn[kind].builtInSchemaName);

test('create deployment api --image nginx:1 --port 80 -r 0: the zero that was asked for stays, and the others go', () => {
  const labels = { app: 'api' };
  const containers = [{ name: 'nginx', image: 'nginx:1', ports: [{ containerPort: 80 }], resources: {} }];
  expect(decode('Deployment')).toEqual({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'api', labels },
    spec: {
      replicas: 0,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
      strategy: {},
    },
    status: {},
  });
});

test('create secret generic key --from-literal a=b --from-literal empty=', () => {
  expect(decode('Secret').data).toEqual({ a: 'Yg==', empty: '' });
});

test('create service clusterip web --tcp 80:http,81:8081', () => {
  expect(decode('Service').spec.ports.map(({ targetPort }) => targetPort)).toEqual(['http', 8081]);
});

test('create quota q --hard cpu=1500m', () => {
  expect(decode('ResourceQuota').spec).toEqual({ hard: { cpu: '1500m' } });
});

test.each([
  ['another kind', bodyOf('Secret'), 'kind "Secret" does not belong here'],
  ['a cut body', bodyOf('Deployment').subarray(0, 60), 'malformed protobuf'],
  ['JSON', Buffer.from('{}'), 'does not start with'],
])('%s is refused', (_, body, cause) => {
  expect(() => decode('Deployment', body)).toThrow(cause);
});
