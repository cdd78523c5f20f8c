import { clusterOf, type Work } from '@flotilla/kinds/work';
import type { Ports, View } from '@flotilla/runtime';

const FINDINGS = ['drifted', 'contested', 'dropped', 'stale'] as const;

const findingsOf = (work: Work) =>
  FINDINGS.filter((finding) => work.status?.manifestStatuses?.some((report) => report[finding])).map((finding) => ({
    cluster: clusterOf(work),
    finding,
  }));

export function measureCopies({ metrics }: Ports<'metrics'>, works: View<Work>): void {
  const help = 'Copies that have drifted, have contested or dropped fields, or whose status is stale';
  metrics.countAtScrape('copy_findings', help, ['cluster', 'finding'], () => works.values().flatMap(findingsOf));
}
