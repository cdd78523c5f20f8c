import { describeFields, systemEnvironment } from '@flotilla/base';
import { admit, afterCreate } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import { FederatedHPA } from './kind.ts';

const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
const admitted = (spec, annotations) =>
  admit(FederatedHPA, { metadata: { name: 'web', annotations }, spec: { scaleTargetRef, maxReplicas: 5, ...spec } })
    .object;
const stored = (spec) => afterCreate(FederatedHPA, admitted(spec), systemEnvironment).spec;
const faultsOf = (...input) => describeFields([...FederatedHPA.validate(admitted(...input))]);

const [metric, average] = [{ name: 'queue' }, { type: 'AverageValue', averageValue: '5' }];
const only = (type, block) => ({ metrics: [{ type, [type[0].toLowerCase() + type.slice(1)]: block }] });
const up = (scaleUp) => ({ behavior: { scaleUp } });

test('it has one replica at least and goes by cpu, unless it says otherwise', () => {
  expect(stored({ metrics: [] })).toEqual({
    scaleTargetRef,
    minReplicas: 1,
    maxReplicas: 5,
    metrics: [{ type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 80 } } }],
  });
});

test('a behavior is filled in field by field', () => {
  const doubling = { type: 'Percent', value: 100, periodSeconds: 15 };
  expect(stored(up({ tolerance: '50m', selectPolicy: 'Min' })).behavior).toEqual({
    scaleUp: {
      tolerance: '50m',
      selectPolicy: 'Min',
      stabilizationWindowSeconds: 0,
      policies: [{ type: 'Pods', value: 4, periodSeconds: 15 }, doubling],
    },
    scaleDown: { selectPolicy: 'Max', policies: [doubling] },
  });
});

test('an external metric allows a minimum of 0', () => {
  expect(faultsOf({ minReplicas: 0, ...only('External', { metric, target: average }) })).toBe('');
});

test.each([
  [{ minReplicas: 0 }, 'spec.minReplicas: must be greater than or equal to 1'],
  [{ minReplicas: 6 }, 'spec.maxReplicas: must be greater than or equal to minReplicas'],
  [{ maxReplicas: 0 }, 'spec.maxReplicas: must be greater than or equal to 1'],
  [{ scaleTargetRef: { kind: '', name: 'web' } }, 'spec.scaleTargetRef.kind: is required'],
  [{ metrics: [{ type: 'Pods' }] }, 'spec.metrics[0].pods: is required'],
  [
    { metrics: [{ type: 'Pods', pods: { metric, target: average }, external: { metric, target: average } }] },
    '[0].external: may not be set',
  ],
  [only('Pods', { metric: { name: '..' }, target: average }), 'pods.metric.name: ".." may not be'],
  [only('Pods', { metric, target: { type: 'Value', value: '1' } }), 'pods.target: must set averageValue'],
  [only('Pods', { metric, target: { ...average, averageValue: '0' } }), 'averageValue: must be greater than 0'],
  [only('Resource', { name: 'cpu', target: { ...average, averageUtilization: 5 } }), 'may not set both'],
  [
    only('Object', { describedObject: scaleTargetRef, metric, target: { type: 'Value' } }),
    'must set value or averageValue',
  ],
  [only('ContainerResource', { name: 'gpu', container: 'main', target: average }), '"gpu" must be cpu, memory'],
  [
    only('ContainerResource', { name: 'cpu', container: 'Main', target: average }),
    'containerResource.container: "Main"',
  ],
  [up({ stabilizationWindowSeconds: 3601 }), 'stabilizationWindowSeconds: must be less than or equal to 3600'],
  [up({ policies: [] }), 'policies: needs at least one'],
  [up({ policies: [{ type: 'Pods', value: 0, periodSeconds: 1 }] }), 'value: must be greater than or equal to 1'],
  [
    up({ policies: [{ type: 'Pods', value: 1, periodSeconds: 1801 }] }),
    'periodSeconds: must be less than or equal to 1800',
  ],
  [up({ tolerance: '-1' }), 'tolerance: must be greater than or equal to 0'],
])('%j is refused', (spec, fault) => expect(faultsOf(spec)).toContain(fault));

test('a misspelt way to combine external metrics is refused', () => {
  expect(faultsOf({}, { 'flotilla.dev/external-metrics': 'sum' })).toContain('must be Max or Sum');
});
