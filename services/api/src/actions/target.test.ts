import type { RolloutSubject } from '@flotilla/actions';
import { type Binding, Steering } from '@flotilla/kinds/binding';
import { expect, test } from 'vitest';
import { actionFor, basisOf } from './target.ts';

const undone = (annotations: object): RolloutSubject => ({
  subject: 'deployment/web',
  isRelease: false,
  holder: { metadata: { name: 'web-deployment', uid: 'web', annotations } } as Binding,
  rollout: { policy: 'web', revision: 3, phase: 'Undone', haltedAt: '2026-01-01T00:00:00Z', message: '', history: [] },
});

test('a resume that was to lift a pause does not, sent again, start the revision that was undone', () => {
  const paused = undone({ [Steering.paused]: 'true' });
  const intent = { action: 'resume', basis: basisOf(paused, 'resume') } as const;
  expect(actionFor(paused, intent)).toHaveProperty('step', { verb: 'resume', haltedAt: undefined });
  expect(() => actionFor(undone({}), intent)).toThrow('has changed since you saw it');
});
