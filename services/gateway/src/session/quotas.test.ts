import { systemEnvironment } from '@flotilla/base';
import { QUOTA_REPORT_LIMITS, QuotaReport } from '@flotilla/kinds/quota-report';
import { createLogger } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { MemoryStore } from '@flotilla/store';
import { expect, onTestFinished, test } from 'vitest';
import { openCaches } from '../caches.ts';
import { dropQuotas, quotaUpdatesIn, storeQuotas } from './quotas.ts';

const quota = { name: 'compute', hard: { pods: '1' } };
const reportOf = (quotas, namespace = 'shop') => ({ namespace, report: Buffer.from(JSON.stringify({ quotas })) });

test.each([
  [[reportOf([quota], '../other')], /no namespace can have/],
  [[reportOf([{ ...quota, name: 'run this' }])], /no quota can have/],
  [[reportOf([{ ...quota, hard: { 'requests.run this/now': '1' } }])], /no pod counts against/],
  [[reportOf([{ ...quota, hard: { secrets: '1' } }])], /no pod counts against/],
  [[reportOf([{ ...quota, hard: { pods: 'many' } }])], /is not valid/],
  [[reportOf([{ ...quota, used: { pods: '-1' } }])], /below zero/],
  [[reportOf([{ ...quota, extra: true }])], /is not known/],
  [[reportOf(Array(300).fill(quota))], /the limit is/],
  [[reportOf([quota]), reportOf([])], /once/],
  [Array.from({ length: 101 }, (_, index) => reportOf([], `n${index}`)), /may have 100/],
])('report %# is refused', (namespaces, message) => {
  expect(() => quotaUpdatesIn({ namespaces })).toThrow(message);
});

test("a cluster has only so many reports, and an older agent's are dropped", async () => {
  const ports = new Runtime(new MemoryStore(systemEnvironment.clock), systemEnvironment, createLogger('silent'));
  onTestFinished(() => ports.stop());
  const [gateway, { signal }] = [{ ports, caches: openCaches(ports.cache) }, ports.tasks];
  await ports.cache.sync(signal);
  const store = (cluster, updates) => storeQuotas(gateway, cluster, updates, signal);
  const adding = (namespace) => ({ namespace, quotas: [quota] });

  await store(
    'a',
    Array.from({ length: QUOTA_REPORT_LIMITS.namespaces }, (_, index) => adding(`n${index}`)),
  );
  await expect(store('a', [adding('shop')])).rejects.toThrow(/5000 namespaces/);
  await store('a', [{ namespace: 'n0', quotas: [] }, adding('shop')]);
  await store('b', [adding('shop')]);
  await dropQuotas(gateway, 'a', signal);
  expect(await ports.objects.list(QuotaReport)).toMatchObject([{ metadata: { namespace: 'shop', name: 'b' } }]);
});
