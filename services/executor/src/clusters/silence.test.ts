import { DEFAULT_PROBE_SETTINGS, withProbe } from '@flotilla/delivery';
import { conditionOf } from '@flotilla/kube';
import { expect, test } from 'vitest';
import { planSilence } from './silence.ts';

const HEARD_AT = Date.UTC(2026, 0, 1);
const lease = { metadata: { name: 'edge' }, spec: { renewTime: new Date(HEARD_AT).toISOString() } };
const status = { kubernetesVersion: 'v1.34.0', agent: { enrollment: 'e' } };
const ready = withProbe(
  { metadata: { name: 'edge' }, spec: { syncMode: 'Pull' }, status },
  { result: 'healthy' },
  HEARD_AT,
);

/** The second at which each condition leaves True, for an executor that begins to look this late. */
function timeline(startSecond) {
  const [watchingSince, changes] = [HEARD_AT + startSecond * 1000, {}];
  for (let [cluster, now] = [ready, watchingSince]; !changes.Ready;) {
    const { effects, againAt } = planSilence(cluster, { lease, now, watchingSince }, DEFAULT_PROBE_SETTINGS);
    cluster = effects.find(({ draft }) => draft)?.draft ?? cluster;
    for (const type of ['Responding', 'Ready']) {
      if (conditionOf(cluster, type).status !== 'True') changes[type] ??= (now - HEARD_AT) / 1000;
    }
    now = againAt;
  }
  return changes;
}

test('silence shows after 20 s, and ends Ready after 40', () => {
  expect(timeline(0)).toEqual({ Responding: 20, Ready: 40 });
});

test('the time for which the control plane was down does not count', () => {
  expect(timeline(600)).toEqual({ Responding: 620, Ready: 640 });
});
