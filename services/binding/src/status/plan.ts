// What the Works' reports mean for their binding and its template.
import { unlessEmpty } from '@flotilla/base/json';
import { awaitsDecision, type Binding, bindingKindOf, isDivided, withTemplateOf } from '@flotilla/kinds/binding';
import { settingOf } from '@flotilla/kinds/placement';
import { isExportOrImport } from '@flotilla/kinds/service-export';
import { bindingKeyOf, clusterOf } from '@flotilla/kinds/work';
import {
  conditionOf,
  conditionsWith,
  identityOf,
  isConditionTrue,
  isTerminating,
  keyOf,
  normalEvent,
  uidOf,
} from '@flotilla/kube';
import type { Interpreter } from '@flotilla/rules';
import type { Effect } from '@flotilla/runtime';
import { type Operation, put } from '@flotilla/store';
import type { Caches } from '../caches.ts';
import { jobProgressOf, withJob } from '../jobs/progress.ts';
import { reportsOfJobs, withAllParts } from '../jobs/reports.ts';
import { renderFaultOf } from '../works/record.ts';
import { fullyApplied, reportsOf } from './binding-status.ts';
import { asUnobserved, templateStatusOf } from './template-status.ts';

const worksOf = ({ metadata }: Binding, { worksByBinding }: Caches) =>
  worksByBinding.get(keyOf(metadata)).filter((work) => !isTerminating(work));

/** Whether there is only to say, for the first time, that copies are on their way. */
export function awaitsFirstReports(binding: Binding, caches: Caches): boolean {
  if (conditionOf(binding, 'FullyApplied') || renderFaultOf(binding) || !caches.templateOf(binding)) return false;
  // Some are held back, and that is worth saying at once.
  if (binding.status?.waiting ?? binding.status?.rollout?.together) return false;
  const reported = worksOf(binding, caches).flatMap((work) => (work.status ? clusterOf(work) : []));
  return caches
    .targetsOf(binding)
    .filter(caches.isReady)
    .some((cluster) => !reported.includes(cluster));
}

export function planBindingStatus(binding: Binding, caches: Caches, now: number): Effect[] {
  const template = caches.templateOf(binding);
  const isContested = (cluster: string) => {
    const work = template && caches.workCarrying(cluster, binding.spec.resource);
    return work !== undefined && !isTerminating(work) && bindingKeyOf(work) !== keyOf(binding.metadata);
  };
  const contested = caches.targetsOf(binding).filter(isContested);
  const works = worksOf(binding, caches);
  const job = jobProgressOf(binding, caches, now);
  const condition = fullyApplied(withJob(binding, job), { works, hasTemplate: template !== undefined, contested });
  const status = {
    ...binding.status,
    job,
    aggregatedStatus: unlessEmpty(reportsOf(works, caches.isReady).map((report) => withAllParts(report, job))),
    conditions: conditionsWith(binding, now, condition),
  };
  const isNewlyApplied = condition.status === 'True' && !isConditionTrue(binding, condition.type);
  const events = (isNewlyApplied ? withTemplateOf(binding) : []).map((about) =>
    normalEvent(about, 'AggregateStatusSucceed', 'Every cluster has reported its copy as applied'),
  );
  return [put(bindingKindOf(binding.metadata), binding, { ...binding, status }), ...events];
}

/** A divided workload has no one cluster whose counts could stand for it. */
function countsSettingOf(binding: Binding) {
  const setting = settingOf(binding, 'flotilla.dev/status');
  return setting === 'LeastReady' && isDivided(binding) ? 'Sum' : setting;
}

export async function planTemplateStatus(
  binding: Binding,
  caches: Caches,
  interpreter: Interpreter,
  now: number,
): Promise<Operation[]> {
  const identity = identityOf(binding.spec.resource);
  const [found, delivered] = [caches.templates.find(identity), caches.templateOf(binding)];
  if (!found?.kind.hasStatus || !delivered || uidOf(found.object) !== uidOf(delivered)) return [];
  // The network service writes their status, from their slices.
  if (isExportOrImport(delivered)) return [];
  // Submitted bindings can share a template. Each must come to the same status, or they would overwrite each other's.
  const sharing = caches.bindingsByTemplate.get(identity);
  // Until the decision, there may be clusters still to come.
  if (sharing.some((one) => awaitsDecision(one) && worksOf(one, caches).length === 0)) return [];
  const works = sharing.flatMap((one) => worksOf(one, caches));
  const ofWorks = reportsOf(works, caches.isReady, sharing.flatMap(caches.targetsOf));
  const jobs = sharing.flatMap((one) => jobProgressOf(one, caches, now) ?? []);
  const reports = jobs.length > 0 ? reportsOfJobs(jobs, ofWorks) : ofWorks;
  const counts = sharing.map(countsSettingOf).find((one) => one !== 'Sum') ?? 'Sum';
  const areFirstReports = reports.length > 0 && sharing.every(({ status }) => !status?.aggregatedStatus);
  const object = areFirstReports ? asUnobserved(found.object) : found.object;
  const status = await templateStatusOf(interpreter, { kind: found.kind, object }, { reports, works, counts, now });
  return status ? [put(found.kind, found.object, { ...found.object, status })] : [];
}
