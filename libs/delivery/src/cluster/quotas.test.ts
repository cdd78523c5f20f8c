import { QUOTA_REPORT_LIMITS } from '@flotilla/kinds/quota-report';
import { expect, test } from 'vitest';
import { Followed } from './followed.ts';
import { quotaFacts } from './quota-facts.ts';
import { MemberQuotas } from './quotas.ts';

const quotaIn = (namespace, spec = { hard: { pods: '1' } }, status) => ({
  metadata: { namespace, name: 'q' },
  spec,
  status,
});

test('of a quota, the keys that pods count against are kept, each at its lower limit', () => {
  const ignored = { secrets: '1', 'requests.storage': '1Gi', 'example.com/gpu': '1', 'limits.example.com/gpu': '1' };
  const spec = {
    hard: { cpu: '500m', 'limits.memory': '2Gi', 'requests.example.com/gpu': '1', ...ignored },
    scopes: ['NotBestEffort'],
    scopeSelector: { matchExpressions: [{ scopeName: 'PriorityClass', operator: 'In', values: ['high'] }] },
  };
  const status = {
    hard: { cpu: '1', 'limits.memory': '1Gi' },
    used: { cpu: '0', 'limits.memory': '1Mi', secrets: '1' },
  };
  expect(quotaFacts(quotaIn('shop', spec, status)).quota).toEqual({
    name: 'q',
    hard: { cpu: '500m', 'limits.memory': '1Gi', 'requests.example.com/gpu': '1' },
    used: { 'limits.memory': '1Mi' },
    scopes: [{ scopeName: 'NotBestEffort', operator: 'Exists' }, ...spec.scopeSelector.matchExpressions],
  });
});

const LISTED = { isListed: true, read: async () => new Map() };
const FORBIDDEN = { isListed: false, read: () => Promise.reject(new Error('forbidden')) };

async function following(informers) {
  let spec;
  const followObjects = (_type, given) => ((spec = given), new Followed(new Map(informers)));
  const quotas = new MemberQuotas({ followObjects });
  const fault = await quotas.survey();
  const change = (before, after) => spec.onChange(...[before, after].map((one) => one && spec.reduce(one)));
  return { quotas, fault, change };
}

test('with rights to some namespaces, only one that cannot be listed keeps its report', async () => {
  const { quotas, fault } = await following(Object.entries({ shop: LISTED, docs: FORBIDDEN }));
  const stored = new Map(['shop', 'docs', 'other'].map((namespace) => [namespace, 'old']));
  expect(fault).toBe('forbidden');
  expect(quotas.updatesTo(stored)).toEqual(['shop', 'other'].map((namespace) => ({ namespace, quotas: [] })));
});

test('a namespace past the limit is reported once another has made way', async () => {
  const { quotas, change } = await following([[undefined, LISTED]]);
  const { namespaces } = QUOTA_REPORT_LIMITS;
  const reported = () => quotas.updatesTo(new Map()).map(({ namespace }) => namespace);
  for (let index = 0; index <= namespaces; index++) change(undefined, quotaIn(`n${index}`));
  expect(await quotas.survey()).toMatch(/left out in 1 of/);
  expect(reported()).toHaveLength(namespaces);

  change(quotaIn('n0'), undefined);
  expect(await quotas.survey()).toBeUndefined();
  expect(reported().at(-1)).toBe(`n${namespaces}`);
});
