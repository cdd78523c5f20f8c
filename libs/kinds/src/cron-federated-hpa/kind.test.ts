import { describeFields, systemEnvironment } from '@flotilla/base';
import { admit } from '@flotilla/kube/kind';
import { expect, test } from 'vitest';
import { CronFederatedHPA } from './kind.ts';

const WORKLOAD = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
const AUTOSCALER = { apiVersion: 'autoscaling.karmada.io/v1alpha1', kind: 'FederatedHPA', name: 'web' };

function faultsOf(scaleTargetRef, ...rules) {
  const spec = {
    scaleTargetRef,
    rules: rules.map((rule) => ({ name: 'one', schedule: '@daily', targetReplicas: 1, ...rule })),
  };
  const { object } = admit(CronFederatedHPA, { metadata: { name: 'web' }, spec });
  return describeFields([...CronFederatedHPA.validate(object, undefined, systemEnvironment)]);
}

test.each(['5/20 8-17 * * 1-5', '0 0 ? JAN,JUL sun', '0 0 L * *', '@annually'])(
  'the schedule %s is taken',
  (schedule) => {
    expect(faultsOf(WORKLOAD, { schedule })).toBe('');
  },
);

test.each(['0 0 0 * * *', '0 0 * * * 2030', '@5minutes', '@every 1h', '61 * * * *', '2030-01-01T00:00:00', ''])(
  'the schedule "%s" is refused',
  (schedule) => expect(faultsOf(WORKLOAD, { schedule })).toContain('spec.rules[0].schedule: invalid cron format'),
);

test.each([
  [WORKLOAD, [{}, {}], 'spec.rules[1].name: "one" is the name of an earlier rule'],
  [WORKLOAD, [{ name: 'x'.repeat(33) }], 'must have from 1 to 32 characters'],
  [WORKLOAD, [{ timeZone: 'Mars/Olympus' }], 'timeZone: must be a time zone'],
  [WORKLOAD, [{ targetReplicas: undefined }], 'targetReplicas cannot be nil if you want to scale Deployment'],
  [WORKLOAD, [{ targetReplicas: -1 }], 'targetReplicas: must be greater than or equal to 0'],
  [WORKLOAD, [{ successfulHistoryLimit: 0 }], 'successfulHistoryLimit: must be greater than or equal to 1'],
  [AUTOSCALER, [{}], 'needs targetMinReplicas or targetMaxReplicas'],
  [AUTOSCALER, [{ targetMinReplicas: 3, targetMaxReplicas: 2 }], 'may not be greater than targetMaxReplicas'],
  [{ ...AUTOSCALER, kind: 'Other' }, [{}], 'spec.scaleTargetRef.kind: must be FederatedHPA'],
])('for %j, %j is refused', (target, rules, fault) => expect(faultsOf(target, ...rules)).toContain(fault));
