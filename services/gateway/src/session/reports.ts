// Stores what an agent reports of its Works.
import { digestOf, FlotillaError, hasCode, retryingRaces } from '@flotilla/base';
import { EVENT_REASONS, subjectsOf } from '@flotilla/delivery';
import { Work, WORK_FINALIZER, workStatusSchema } from '@flotilla/kinds/work';
import { isTerminating, type KubeEvent, uidOf, withoutFinalizer } from '@flotilla/kube';
import type { wire } from '@flotilla/rpc';
import { AGENT_LIMITS } from '@flotilla/rpc/agent';
import { put } from '@flotilla/store';
import type { Gateway } from '../context.ts';
import { type Feed, workDigestOf } from './feed.ts';
import { checkedJson, checkReportCount } from './input.ts';

/** Nothing but the status changes, and the finalizer of a Work that is already being deleted. */
function draftOf(work: Work, status: Work['status']): Work {
  if (status) return { ...work, status };
  if (isTerminating(work)) return withoutFinalizer(work, WORK_FINALIZER);
  throw new FlotillaError('Invalid', `Work ${work.metadata.name} is not being deleted`);
}

async function store({ ports }: Gateway, feed: Feed, report: wire.WorkReport, signal: AbortSignal): Promise<void> {
  const [{ cache, objects }, { name = '', digest, released, bulk }] = [ports, report];
  const status = released
    ? undefined
    : (checkedJson('a status', report.status, workStatusSchema, AGENT_LIMITS.statusBytes) as Work['status']);
  feed.noteReported(name, status ? digestOf(status) : '');
  const revision = await retryingRaces(async (isFirst) => {
    if (!isFirst) await cache.sync(signal);
    const work = feed.workNamed(name);
    if (!work || workDigestOf(work) !== digest) return undefined;
    return objects.commit([put(Work, work, draftOf(work, status))], { isBulk: bulk });
  }).catch((error: unknown) => {
    if (!hasCode(error, 'Invalid', 'RequestEntityTooLarge')) feed.noteChange(name, true);
    throw error;
  });
  await cache.reached(revision ?? 0, signal);
  feed.noteChange(name, true);
}

function eventIn(feed: Feed, { work: name = '', subjectUid, warning, reason = '', message = '' }: wire.WorkEvent) {
  const work = feed.workNamed(name);
  const about = work && subjectsOf(work).find((subject) => uidOf(subject) === subjectUid);
  const event: KubeEvent | undefined = about && { about, reason, message, type: warning ? 'Warning' : 'Normal' };
  return EVENT_REASONS.includes(reason) ? event : undefined;
}

/** A report that is refused does not keep the others from being stored. It throws the first refusal. */
export async function storeReports(
  gateway: Gateway,
  feed: Feed,
  { works = [], events = [] }: wire.Reports,
  signal: AbortSignal,
): Promise<void> {
  checkReportCount(Math.max(works.length, events.length));
  for (const event of events.flatMap((one) => eventIn(feed, one) ?? [])) gateway.recordEvent(event);
  // Several about one Work would race each other.
  const latest = [...new Map(works.map((report) => [report.name, report])).values()];
  const outcomes = await Promise.allSettled(latest.map((report) => store(gateway, feed, report, signal)));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}
