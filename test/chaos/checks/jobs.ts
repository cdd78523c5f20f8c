// No more pods succeeded than a Job has completions. As jobs.md says, work is done again if its cluster was not Ready.

/** The members that were not Ready at some time in a Job's life. */
export function membersLostDuring({ startedAt, endedAt = Infinity }, { clusterWatches }) {
  const sightings = clusterWatches.flatMap(({ listed, events }) => [...listed, ...events]);
  const before = new Map(sightings.filter(({ seenAt }) => seenAt < startedAt).map((one) => [one.key, one]));
  const during = sightings.filter(({ seenAt }) => seenAt >= startedAt && seenAt <= endedAt);
  return [...before.values(), ...during].filter(({ isReady }) => !isReady).map(({ key }) => key.split('/').at(-1));
}

export const repeatedJobs = (history) =>
  history.jobs.flatMap((job) => {
    const lost = membersLostDuring(job, history);
    const counted = Object.values(job.copies).filter(({ member }) => !lost.includes(member));
    const succeeded = counted.reduce((sum, copy) => sum + copy.succeeded, 0);
    return succeeded > job.completions ? [{ problem: 'a Job ran twice', job }] : [];
  });
