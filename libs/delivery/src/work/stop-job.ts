// Stops the copies of a Job that is leaving the member, and reports exactly how far they got.
import { ignoring } from '@flotilla/base';
import { jsonEqual, unlessEmpty } from '@flotilla/base/json';
import type { Outcome } from '@flotilla/controller';
import type { ManifestStatus, Work } from '@flotilla/kinds/work';
import { isTerminating, type KubeObject, uidOf } from '@flotilla/kube';
import { hasFinished } from '@flotilla/rules/copies';
import { isIndexedJob, succeededIn } from '@flotilla/rules/status';
import { isOurs } from './copy.ts';
import { unlessSecondRun } from './run-once.ts';
import { statusOf } from './status.ts';
import { readLive, remove, type Target, type WorkManifest } from './target.ts';

/** Anywhere else it would run again what it has run here. Whether it stays is then for the binding to say. */
const cannotMove = (job: KubeObject) => hasFinished(job) || (isIndexedJob(job) && succeededIn(job.status) > 0);

async function lastReportOf(
  item: WorkManifest,
  ordinal: number,
  live: KubeObject | undefined,
): Promise<ManifestStatus | undefined> {
  const { member, recorded } = item;
  const copy = unlessSecondRun(item, live) ?? member.removedRuns.get(recorded?.delivered?.uid ?? '');
  if (!copy) {
    const { run, delivered } = recorded ?? {};
    return recorded && delivered && !run?.finished && !run?.stopping
      ? { ...recorded, run: { ...run, lost: true } }
      : recorded;
  }
  const report = await statusOf(item, ordinal, { copy, delivered: recorded?.delivered, isFresh: true }, (fault) => {
    throw fault;
  });
  return { ...report, run: { ...report.run, stopping: true } };
}

/** A report is stored before its copy is deleted, and the deletion fails if the copy has changed since. */
export async function stopJob(
  { member, sink, controlPlane }: Target,
  work: Work,
  items: readonly WorkManifest[],
): Promise<Outcome> {
  if (work.status?.jobStopped) {
    // An agent may have saved this, and died before it had told the control plane.
    await sink.report(work, work.status, []);
    return 'done';
  }
  const copies = (await Promise.all(items.map(readLive))).map((live) =>
    live && isOurs(live, work, controlPlane) ? live : undefined,
  );
  const reports = await Promise.all(items.map((item, ordinal) => lastReportOf(item, ordinal, copies[ordinal])));
  const manifestStatuses = unlessEmpty(reports.filter((report) => report !== undefined));
  if (!jsonEqual(manifestStatuses, work.status?.manifestStatuses)) {
    await sink.report(work, { ...work.status, manifestStatuses }, []);
    member.unreported.delete(uidOf(work));
    return { againAt: member.clock.now() };
  }
  for (const [ordinal, item] of items.entries()) {
    const copy = copies[ordinal];
    if (copy && !cannotMove(copy) && !isTerminating(copy)) await remove(item, copy).catch(ignoring('NotFound'));
  }
  await sink.report(work, { ...work.status, jobStopped: true }, []);
  return 'done';
}
