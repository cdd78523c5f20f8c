// The replies to writes were true.
import { groupBy } from '@flotilla/base';

const isAcknowledged = ({ outcome }) => outcome === 'acknowledged';

/** Calls `check` for each object, with its writes and what there was of it at the end. */
function byObject({ writes, final }, check) {
  const left = new Map(final.map((observation) => [observation.key, observation]));
  return [...groupBy(writes, ({ key }) => key)].flatMap(([key, own]) => check(own, left.get(key)));
}

function evidenceOfLoss(write, writes, left) {
  if (write.verb === 'delete') {
    // A create whose outcome is unknown may arrive later still, but makes an object with none of the old one's past.
    const survivors = writes.filter((one) => isAcknowledged(one) && left?.marks.includes(one.mark));
    return survivors.length > 0 && { left };
  }
  const later = writes.filter(({ sentAt }) => sentAt >= write.endedAt);
  const lacking = later.find(({ reply }) => reply && !reply.marks.includes(write.mark));
  if (lacking) return { lacking };
  const mayBeDeleted = later.some(({ verb, outcome }) => verb === 'delete' && outcome !== 'refused');
  return !mayBeDeleted && !left?.marks.includes(write.mark) && { left: left ?? 'nothing' };
}

/** An acknowledged write shows in the reply to every later one, and at the end unless its object was deleted. */
export const lostWrites = (history) =>
  byObject(history, (writes, left) =>
    writes.filter(isAcknowledged).flatMap((write) => {
      const evidence = evidenceOfLoss(write, writes, left);
      return evidence ? [{ problem: 'an acknowledged write was lost', write, ...evidence }] : [];
    }),
  );

export const storedRefusals = (history) =>
  byObject(history, (writes, left) => {
    const seen = new Set(
      [left, ...writes.map(({ reply }) => reply)].flatMap((observation) => observation?.marks ?? []),
    );
    return writes
      .filter(({ outcome, mark }) => outcome === 'refused' && seen.has(mark))
      .map((write) => ({ problem: 'a refused write was stored', write }));
  });
