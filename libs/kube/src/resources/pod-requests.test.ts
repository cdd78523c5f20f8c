import { expect, test } from 'vitest';
import { formatAmounts, podLimits, runningPodRequests } from './index.ts';

const infeasible = [{ type: 'PodResizePending', reason: 'Infeasible' }];

test.each([
  ['1', undefined, [], '1'],
  ['1', '4', [], '4'],
  ['4', '1', [], '4'],
  ['64', '1', infeasible, '1'],
])('a pod that asks for %s CPUs and holds %s, with the conditions %j, counts as %s', (asked, held, conditions, cpu) => {
  const sized = (amount) => ({ name: 'main', resources: { requests: { cpu: amount } } });
  const pod = {
    spec: { containers: [sized(asked)] },
    status: { conditions, containerStatuses: held && [sized(held)] },
  };
  expect(formatAmounts(runningPodRequests(pod))).toEqual({ cpu });
});

const limited = (limits, rest) => ({ resources: { limits }, ...rest });

test.each([
  [{ containers: [limited({ cpu: 1 }), limited({ cpu: '500m' }), {}] }, { cpu: '1500m' }],
  [{ containers: [{ resources: { requests: { cpu: 1 } } }] }, {}],
  [{ initContainers: [limited({ cpu: 4 })], containers: [limited({ cpu: 1 })] }, { cpu: '4' }],
  [
    { initContainers: [limited({ cpu: 1 }, { restartPolicy: 'Always' })], containers: [limited({ cpu: 1 })] },
    { cpu: '2' },
  ],
  [limited({ cpu: 3 }, { containers: [limited({ cpu: 1, memory: '1Gi' })] }), { cpu: '3', memory: '1Gi' }],
  [{ overhead: { cpu: 1, memory: '1Mi' }, containers: [limited({ cpu: 1 })] }, { cpu: '2' }],
])('the limits of %j are %j', (podSpec, limits) => {
  expect(formatAmounts(podLimits(podSpec))).toEqual(limits);
});
