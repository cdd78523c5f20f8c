import { expect, test } from 'vitest';
import { formatAmounts, runningPodRequests } from './index.ts';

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
