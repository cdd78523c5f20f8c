import { type Binding, type RolloutStatus, Steering } from '@flotilla/kinds/binding';
import { expect, test } from 'vitest';
import { type RolloutSubject, rolloutStepsFor, stepFor } from './steps.ts';

const PAUSED = { [Steering.paused]: 'true' };
const haltedAt = '2026-01-01T00:00:00Z';
const kept = (revision: number, completed?: boolean) => ({ revision, completed, createdAt: haltedAt, cause: '' });
const gate = (name: string) => ({ name, phase: 'Pending', awaitsApproval: true }) as const;

const subjectOf = (rollout: Partial<RolloutStatus>, annotations = {}): RolloutSubject => ({
  subject: 'deployment/web',
  isRelease: false,
  holder: { metadata: { name: 'web-deployment', annotations } } as Binding,
  rollout: { policy: 'web', revision: 3, phase: 'Progressing', message: '', history: [kept(3)], ...rollout },
});

test.each<[string, RolloutSubject, object[]]>([
  ['a first revision', subjectOf({}), [{ verb: 'pause' }]],
  ['two gates', subjectOf({ stages: [gate('eu'), gate('us')] }), [{ verb: 'approve', stage: 'eu' }, { verb: 'pause' }]],
  ['an annotation that pauses nothing', subjectOf({}, { [Steering.paused]: 'false' }), [{ verb: 'pause' }]],
  ['a pause', subjectOf({}, PAUSED), [{ verb: 'resume' }]],
  [
    'a halt',
    subjectOf({ haltedAt, history: [kept(1, true), kept(2), kept(3)] }),
    [{ verb: 'pause' }, { verb: 'resume', haltedAt }, { verb: 'undo', toRevision: 1, isAtOnce: true }],
  ],
  [
    'a pause after an undo, which stays undone',
    subjectOf({ phase: 'Undone', haltedAt, history: [kept(1, true), kept(3, true)] }, PAUSED),
    [{ verb: 'resume' }],
  ],
])('the steps that are open with %s', (_, subject, steps) => {
  expect(rolloutStepsFor(subject)).toEqual(steps);
});

test('a stage or a revision can be chosen, among those that there are', () => {
  const subject = subjectOf({ stages: [gate('eu'), gate('us')], history: [kept(1, true), kept(2), kept(3)] });
  expect(stepFor(subject, 'approve', { stage: 'us' }).stage).toBe('us');
  expect(stepFor(subject, 'undo', { toRevision: 2 })).toMatchObject({ toRevision: 2, isAtOnce: false });
  expect(() => stepFor(subject, 'approve', { stage: 'asia' })).toThrow('only eu, us can be approved');
  expect(() => stepFor(subject, 'undo', { toRevision: 9 })).toThrow('can go back only to revision 1, 2');
});
