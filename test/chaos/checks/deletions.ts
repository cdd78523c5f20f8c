// No copy was deleted that was wanted. That goes by what clients asked for, and not by what Flotilla made of it.
import { groupBy } from '@flotilla/base';

/** The writes that may have been in force at a time: the last that was acknowledged by then, and any sent since. */
function inEffect(intents, at) {
  const sent = intents.filter(({ sentAt }) => sentAt <= at);
  const last = sent.findLastIndex(({ outcome, endedAt }) => outcome === 'acknowledged' && endedAt <= at);
  return sent.slice(Math.max(last, 0));
}

/**
 * Flotilla may lag, and delete a copy that is by now wanted again. So each write that took the member away excuses one
 * later deletion.
 */
function unrequested(deletions, intents, member) {
  const wants = ({ intent }) => intent.members.includes(member);
  const removals = intents.filter((write, index) => {
    const before = inEffect(intents.slice(0, index), write.sentAt);
    return !wants(write) && (write.outcome === 'unknown' || before.some(wants));
  });
  return deletions.filter(({ at }) => {
    const request = removals[0]?.sentAt <= at && removals.shift();
    return !request && inEffect(intents, at).every(wants);
  });
}

export function wrongDeletions({ writes, deletions }) {
  const effective = writes.filter(({ intent, outcome }) => intent && outcome !== 'refused');
  const intentsFor = groupBy(effective, ({ intent }) => intent.workload);
  return [...groupBy(deletions, ({ member, key }) => `${member} ${key}`).values()].flatMap((ofOneCopy) => {
    const [{ member, key }] = ofOneCopy;
    const intents = intentsFor.get(key) ?? [];
    return unrequested(ofOneCopy, intents, member).map((deletion) => ({
      problem: 'a wanted copy was deleted',
      deletion,
      inEffect: inEffect(intents, deletion.at),
    }));
  });
}
