import { describe, expect, test } from 'vitest';
import { newHistory } from '../history.ts';
import { wrongDeletions } from './deletions.ts';
import { wrongRevisions } from './revisions.ts';
import { brokenWatches, staleWatchers } from './watches.ts';
import { lostWrites, storedRefusals } from './writes.ts';

const key = 'Deployment/chaos/web';
const problems = (check, parts) => check({ ...newHistory(), ...parts }).map(({ problem }) => problem);
const seen = (revision, marks = '', rest) => ({ key, revision, digest: marks, marks: [...marks], ...rest });
/** Each is over before the next is sent, at 0, 10, 20 and so on. */
const inSequence = (...writes) =>
  writes.map((write, index) => ({
    key,
    outcome: 'acknowledged',
    sentAt: index * 10,
    endedAt: index * 10 + 5,
    ...write,
  }));

describe('writes', () => {
  const LOST = 'an acknowledged write was lost';
  const create = { mark: 'a', verb: 'create', reply: seen(1, 'a') };
  const edit = { mark: 'b', verb: 'edit', reply: seen(2, 'ab') };
  const removal = { mark: 'z', verb: 'delete' };
  const unknown = { mark: 'u', verb: 'edit', outcome: 'unknown' };

  test.each([
    ['all are there at the end', [create, edit], [seen(2, 'ab')], []],
    ['an unknown write was stored', [create, unknown], [seen(2, 'au')], []],
    ['an unknown write was not', [create, unknown], [seen(1, 'a')], []],
    ['the object was deleted', [create, edit, removal], [], []],
    ['the object may have been deleted', [create, { ...removal, outcome: 'unknown' }], [], []],
    ['an unknown create came after the delete', [{ ...unknown, verb: 'create' }, create, removal], [seen(3, 'u')], []],
    ['the last edit is missing', [create, edit], [seen(1, 'a')], [LOST]],
    ['the object is missing', [create], [], [LOST]],
    ['it was missing when its delete came', [create, { ...removal, outcome: 'refused' }], [], [LOST]],
    ['only a later reply shows it', [create, edit, { mark: 'c', reply: seen(3, 'ac') }, removal], [], [LOST]],
    ['a deleted object is back', [create, removal], [seen(1, 'a')], [LOST]],
  ])('%s', (_, writes, final, expected) => {
    expect(problems(lostWrites, { writes: inSequence(...writes), final })).toEqual(expected);
  });

  test('a refused write must not be stored', () => {
    const writes = inSequence(create, { mark: 'r', verb: 'edit', outcome: 'refused' });
    expect(problems(storedRefusals, { writes, final: [seen(1, 'a')] })).toEqual([]);
    expect(problems(storedRefusals, { writes, final: [seen(2, 'ar')] })).toEqual(['a refused write was stored']);
  });
});

const watchOf = (watcher, revision, ...events) => ({
  watcher,
  kind: 'Deployment',
  revision,
  listed: [seen(revision)],
  events: events.map((event) => (event.type ? event : seen(event, '', { type: 'MODIFIED' }))),
});

describe('watches', () => {
  const whole = watchOf('other', 1, 2, 3, 4, 5);
  const [added, deleted] = [(at) => seen(at, '', { type: 'ADDED' }), (at) => seen(at, '', { type: 'DELETED' })];
  const GAP = 'a gap: the event does not follow from those before it';

  test.each([
    ['two that agree', [whole, watchOf('one', 1, 2, 3, 4, 5)], []],
    ['a new list in place of events', [whole, watchOf('one', 1, 2), watchOf('one', 4, 5)], []],
    ['a delete and a create', [watchOf('one', 1, deleted(2), added(3))], []],
    ['an event that another saw', [whole, watchOf('one', 1, 2, 4, 5)], ['a gap']],
    ['a create that none saw', [watchOf('one', 1, deleted(2), 4)], [GAP]],
    ['a delete that none saw', [watchOf('one', 1, added(3))], [GAP]],
    ['the same event twice', [watchOf('one', 1, 2, 3, 3)], ['a repeat']],
    ['two events swapped', [watchOf('one', 1, 3, 2, 4)], ['a wrong order']],
    ['an event from before the list', [watchOf('one', 3, 2)], ['a wrong order']],
  ])('%s', (_, watches, expected) => {
    expect(problems(brokenWatches, { watches })).toEqual(expected);
  });

  test('an acknowledged write that no watcher saw is a gap', () => {
    const writes = inSequence({ reply: seen(3) });
    expect(problems(brokenWatches, { writes, watches: [watchOf('one', 1, 2, 4)] })).toEqual(['a gap']);
  });

  test.each([
    ['up to date', [watchOf('one', 1), watchOf('one', 2, 3)], [seen(3)], 0],
    ['aware of a delete', [watchOf('one', 1, deleted(2))], [], 0],
    ['short of the last edit', [watchOf('one', 1, 2)], [seen(3)], 1],
    ['unaware of a delete', [watchOf('one', 1, 2)], [], 1],
  ])('a watcher that ends %s', (_, watches, final, count) => {
    expect(problems(staleWatchers, { watches, final })).toHaveLength(count);
  });
});

describe('resourceVersions', () => {
  const REUSED = 'a resourceVersion was reused';

  test.each([
    ['one state seen twice', seen(2), []],
    ['other content', seen(2, 'x'), [REUSED]],
    ['another object', seen(2, '', { key: 'Deployment/chaos/other' }), [REUSED]],
  ])('%s', (_, observation, expected) => {
    expect(problems(wrongRevisions, { watches: [watchOf('one', 1, 2)], final: [observation] })).toEqual(expected);
  });

  test('a later write has a greater one, unless the two overlap', () => {
    const writes = (second) => inSequence({ reply: seen(5) }, { reply: seen(4), ...second });
    expect(problems(wrongRevisions, { writes: writes() })).toEqual(['a resourceVersion went back']);
    expect(problems(wrongRevisions, { writes: writes({ sentAt: 1 }) })).toEqual([]);
  });
});

describe('deletions on a member', () => {
  const intent = (members, outcome = 'acknowledged') => ({ intent: { workload: key, members }, outcome });
  const [here, away] = [intent(['east', 'west']), intent(['west'])];

  test.each([
    ['after a move', [here, away], [11], 0],
    ['twice while it is not wanted', [here, away], [11, 50], 0],
    ['late, when it is wanted again', [here, away, here], [50], 0],
    ['after a move that may have been stored', [here, intent(['west'], 'unknown')], [50], 0],
    ['of a copy that was always wanted', [here, here], [50], 1],
    ['before the move', [here, away], [9], 1],
    ['after a move that was refused', [here, intent(['west'], 'refused')], [50], 1],
    ['after a move from another member', [here, intent(['east'])], [50], 1],
    ['twice for one move, when it is wanted again', [here, away, away, here], [11, 50], 1],
    ['of a copy that has been wanted since it came', [away, here], [50], 1],
    ['of something that is not a workload', [], [50], 1],
  ])('%s', (_, intents, times, count) => {
    const deletions = times.map((at) => ({ member: 'east', key, at }));
    expect(problems(wrongDeletions, { writes: inSequence(...intents), deletions })).toHaveLength(count);
  });
});
