// A resourceVersion names one state of one object for ever, and later writes get greater ones.
import { groupBy } from '@flotilla/base';

function reused({ writes, watches, final }) {
  const observations = [
    ...writes.flatMap(({ reply }) => reply ?? []),
    ...watches.flatMap(({ listed, events }) => [...listed, ...events]),
    ...final,
  ];
  return [...groupBy(observations, ({ revision }) => revision).values()].flatMap(([first, ...others]) => {
    const second = others.find(({ key, digest }) => key !== first.key || digest !== first.digest);
    return second ? [{ problem: 'a resourceVersion was reused', first, second }] : [];
  });
}

function* regressed({ writes }) {
  const answered = writes.filter(({ reply }) => reply);
  const byEnd = answered.toSorted((a, b) => a.endedAt - b.endedAt);
  let [ended, highest] = [0, undefined];
  for (const write of answered.toSorted((a, b) => a.sentAt - b.sentAt)) {
    for (; byEnd[ended].endedAt < write.sentAt; ended++) {
      if (!highest || byEnd[ended].reply.revision > highest.reply.revision) highest = byEnd[ended];
    }
    if (highest && write.reply.revision <= highest.reply.revision) {
      yield { problem: 'a resourceVersion went back', earlier: highest, write };
    }
  }
}

export const wrongRevisions = (history) => [...reused(history), ...regressed(history)];
