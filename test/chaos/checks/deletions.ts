// No copy was deleted that was wanted. That goes by what clients asked for, and not by what Flotilla made of it.
import { groupBy } from './group.ts';

/** The writes that may have been in force at a time: the last that was acknowledged by then, and any sent since. */
function inForce(wishes, at) {
  const sent = wishes.filter(({ sentAt }) => sentAt <= at);
  const last = sent.findLastIndex(({ outcome, endedAt }) => outcome === 'acknowledged' && endedAt <= at);
  return sent.slice(Math.max(last, 0));
}

/**
 * Flotilla may lag, and delete a copy that is by now wanted again. So each write that took the member away excuses one
 * later deletion.
 */
function unexcused(deletions, wishes, member) {
  const wants = ({ wish }) => wish.members.includes(member);
  const withdrawals = wishes.filter((write, index) => {
    const before = inForce(wishes.slice(0, index), write.sentAt);
    return !wants(write) && (write.outcome === 'unknown' || before.some(wants));
  });
  return deletions.filter(({ at }) => {
    const excuse = withdrawals[0]?.sentAt <= at && withdrawals.shift();
    return !excuse && inForce(wishes, at).every(wants);
  });
}

export function wrongDeletions({ writes, deletions }) {
  const effective = writes.filter(({ wish, outcome }) => wish && outcome !== 'refused');
  const wishesFor = groupBy(effective, ({ wish }) => wish.workload);
  return [...groupBy(deletions, ({ member, key }) => `${member} ${key}`).values()].flatMap((ofOneCopy) => {
    const [{ member, key }] = ofOneCopy;
    const wishes = wishesFor.get(key) ?? [];
    return unexcused(ofOneCopy, wishes, member).map((deletion) => ({
      problem: 'a wanted copy was deleted',
      deletion,
      inForce: inForce(wishes, deletion.at),
    }));
  });
}
