// What the control plane says of a copy is Unknown, or was true a short while ago.
export const STALE_LIMIT_MS = 60_000;

/** For how long a report had been untrue when it was asked for. */
export function ageOf({ member, health, count, sentAt }, counts) {
  const replacedAt = counts[member][count + 1]?.storedAt ?? Infinity;
  return health === 'Unknown' ? 0 : Math.max(sentAt - replacedAt, 0);
}

export const untrueReports = ({ reports, counts }) =>
  reports.flatMap((report) => {
    const { member, count, endedAt } = report;
    if (!(counts[member][count]?.sentAt <= endedAt)) return [{ problem: 'a status was never true', report }];
    const age = ageOf(report, counts);
    return age > STALE_LIMIT_MS ? [{ problem: 'a status was stale', age, report }] : [];
  });
