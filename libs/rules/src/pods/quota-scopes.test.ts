import { expect, test } from 'vitest';
import { podRequirements } from './requirements.ts';

const required = (term) => ({ podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } });
const preferred = (podAffinityTerm) => ({
  podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, podAffinityTerm }] },
});

test.each([
  [{ priorityClassName: 'high' }, { priorityClassName: 'high' }],
  [{ activeDeadlineSeconds: 60 }, { quotaScopes: ['Terminating'] }],
  [{ affinity: required({ namespaces: ['docs'] }) }, { quotaScopes: ['CrossNamespacePodAffinity'] }],
  [{ affinity: preferred({ namespaceSelector: {} }) }, { quotaScopes: ['CrossNamespacePodAffinity'] }],
  [{ affinity: required({ namespaces: [] }) }, undefined],
])('a pod with %j requires %j', (podSpec, requirements) => {
  expect(podRequirements(podSpec)).toEqual(requirements);
});
