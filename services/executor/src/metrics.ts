import { clusterOf, type Work } from '@flotilla/kinds/work';
import type { Ports, View } from '@flotilla/runtime';

const FINDINGS = ['drifted', 'contested', 'dropped', 'stale'] as const;

const hasFindings = ({ status }: Work) =>
  status?.manifestStatuses?.some(({ drifted, contested, dropped, stale }) => drifted ?? contested ?? dropped ?? stale);

const findingsOf = (work: Work) =>
  FINDINGS.filter((finding) => work.status?.manifestStatuses?.some((report) => report[finding])).map((finding) => ({
    cluster: clusterOf(work),
    finding,
  }));

export function measureCopies({ metrics }: Ports<'metrics'>, works: View<Work>): void {
  const help = 'Copies that have drifted, have contested or dropped fields, or whose status is stale';
  const flagged = works.index((work) => (hasFindings(work) ? [''] : []));
  metrics.countAtScrape('copy_findings', help, ['cluster', 'finding'], () => flagged.get('').flatMap(findingsOf));
}
