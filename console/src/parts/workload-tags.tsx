import type { Reference } from '../api.ts';
import { linkToWorkload } from '../route.ts';

export const WorkloadTags = ({ workloads, total }: { workloads: readonly Reference[]; total: number }) => (
  <ul class="tags">
    {workloads.map((workload) => (
      <li key={linkToWorkload(workload)}>
        <a href={linkToWorkload(workload)}>
          {workload.kind.toLowerCase()}/{workload.name}
        </a>
      </li>
    ))}
    {total > workloads.length && <li>and {(total - workloads.length).toLocaleString()} more</li>}
  </ul>
);
