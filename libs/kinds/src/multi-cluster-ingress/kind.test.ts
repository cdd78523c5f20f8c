import { systemEnvironment } from '@flotilla/base';
import { admit, afterCreate } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import { MultiClusterIngress } from './kind.ts';

const create = (spec) => () =>
  afterCreate(
    MultiClusterIngress,
    admit(MultiClusterIngress, { metadata: { name: 'web' }, spec }).object,
    systemEnvironment,
  );
const to = (name, port = { number: 80 }) => ({ service: { name, port } });
const bucket = { resource: { kind: 'Bucket', name: 'static' } };
const route = (more, host) => ({
  rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend: to('web'), ...more }] } }],
});

test.each([
  route({}, '*.example.com'),
  route({ path: '/.well-known/..a' }),
  route({ path: '/a//b', pathType: 'ImplementationSpecific' }),
  route({ path: undefined, pathType: 'ImplementationSpecific', backend: to('web', { name: 'http' }) }),
  { defaultBackend: bucket, ingressClassName: 'nginx', tls: [{ hosts: ['*.example.com'], secretName: 'tls' }] },
])('%j is taken', (spec) => expect(create(spec)().spec).toEqual(spec));

test.each([
  [{}, 'spec: needs rules or a defaultBackend'],
  [route({}, '10.0.0.1'), 'not an address'],
  [route({}, 'a.*.example.com'), 'spec.rules[0].host'],
  [{ rules: [{ http: { paths: [] } }] }, 'http.paths: is required'],
  [route({ pathType: undefined }), 'pathType: is required'],
  [route({ path: undefined }), "must start with '/'"],
  ...['/a//b', '/a/./b', '/a/../b', '/a%2fb', '/a%2Fb', '/a/.', '/a/..'].map((path) => [route({ path }), 'not have']),
  [{ defaultBackend: {} }, 'either a service or a resource'],
  [{ defaultBackend: { ...to('web'), ...bucket } }, 'either a service or a resource'],
  [{ defaultBackend: to('1st') }, 'must start with a letter'],
  [{ defaultBackend: to('web', { name: 'http', number: 80 }) }, "either the port's name or its number"],
  [{ defaultBackend: { resource: { kind: '', name: 'a' } } }, 'resource.kind: is required'],
  [{ ...route(), ingressClassName: 'No' }, 'spec.ingressClassName'],
  [{ ...route(), tls: [{ hosts: ['a_b'] }] }, 'spec.tls[0].hosts[0]'],
  [{ ...route(), tls: [{ secretName: 'No' }] }, 'spec.tls[0].secretName'],
])('%j is refused: %s', (spec, fault) => expect(create(spec)).toThrow(fault));
