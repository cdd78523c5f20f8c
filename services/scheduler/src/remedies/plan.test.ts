import { Remedy } from '@flotilla/kinds/remedy';
import { expect, test } from 'vitest';
import { remedyActionsFor } from './plan.ts';

const conditions = [
  { type: 'Ready', status: 'True' },
  { type: 'Dns', status: 'Unknown' },
];
const cluster = { metadata: { name: 'a' }, spec: {}, status: { conditions } };
const remedy = (spec) => ({ spec: { actions: ['TrafficControl'], ...spec } });
const when = (...matches) => ({
  decisionMatches: matches.map(([conditionType, operator, conditionStatus]) => ({
    clusterConditionMatch: { conditionType, operator, conditionStatus },
  })),
});

test.each([
  [{}, true],
  [{ clusterAffinity: {}, decisionMatches: [] }, true],
  [{ clusterAffinity: { clusterNames: [] } }, true],
  [{ clusterAffinity: { clusterNames: ['b', 'a'] } }, true],
  [{ clusterAffinity: { clusterNames: ['b'] } }, false],
  [when(['Ready', 'Equal', 'True']), true],
  [when(['Ready', 'NotEqual', 'True']), false],
  [when(['Dns', 'Equal', 'False']), false],
  [when(['Dns', 'NotEqual', 'True']), true],
  [when(['Absent', 'NotEqual', 'True'], ['Absent', 'Equal', 'Unknown']), false],
  [when(['Ready', 'Equal', 'False'], ['Dns', 'Equal', 'Unknown']), true],
  [{ decisionMatches: [{}] }, false],
])('%j applies: %s', (spec, applies) => {
  expect(remedyActionsFor(cluster, [remedy(spec)])).toEqual(applies ? ['TrafficControl'] : undefined);
});

test('the actions of several are a sorted set', () => {
  const remedies = [remedy({ actions: ['TrafficControl', 'Page'] }), remedy(), remedy({ actions: undefined })];
  expect(remedyActionsFor(cluster, remedies)).toEqual(['Page', 'TrafficControl']);
});

test('unknown values are warned of', () => {
  const warningsOf = (spec) => [...Remedy.warnings(remedy(spec))];
  expect(warningsOf(when(['Dns', 'Equal', 'False']))).toEqual([]);
  expect(warningsOf({ actions: ['trafficControl'], ...when(['Dns', 'Equal', 'false']) })).toEqual([
    'spec.actions[0]: "trafficControl" is put on Clusters, but Flotilla acts only on TrafficControl',
    'spec.decisionMatches[0]: "false" is not True, False or Unknown, so it never holds',
  ]);
});
