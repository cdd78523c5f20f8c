// At no revision of the store were more replicas placed than the quota allows. Each asks for one CPU.
export const QUOTA_CPU = 12;

export function* exceededQuotas({ quotaWatches }) {
  for (const { listed, events } of quotaWatches) {
    const uses = new Map();
    for (const change of [...listed, ...events]) {
      uses.set(change.key, change.type === 'DELETED' ? 0 : change.cpu);
      const used = [...uses.values()].reduce((sum, one) => sum + one);
      if (used > QUOTA_CPU) yield { problem: 'the quota was exceeded', used, change };
    }
  }
}
