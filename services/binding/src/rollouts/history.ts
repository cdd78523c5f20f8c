// The revisions of a template and its overrides.
import { timestamp } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { type Content, type History, idOf, type Revision } from '@flotilla/kinds/rollout-history';
import type { KubeObject, StringMap } from '@flotilla/kube';
import { AS_FOUND, provedOf, staysUndone, undoTargetIn, withComeback, withLatestUndone } from './revisions.ts';

const CHANGE_CAUSE = 'kubernetes.io/change-cause';
const MAX_CAUSE_LENGTH = 200;

export type Live = Content & Pick<Revision, 'requirements'>;

export interface Past extends Pick<History, 'revisions' | 'undone'> {
  /** The revision that the template is at, if that was undone and so is not the latest. */
  readonly setAside?: Revision;
}

/** A cluster that is new to the workload has no id, and starts on what has been proved, so that a failover leaks nothing. */
export const heldRevision = (revisions: readonly Revision[], id: string | undefined): Revision =>
  revisions.find((one) => idOf(one) === id) ?? provedOf(revisions);

export const asFound = (content: Live, now: number): Revision => ({
  ...content,
  number: 1,
  createdAt: timestamp(now),
  cause: AS_FOUND,
  completed: true,
});

/** The template's own account of the change, if it has a new one. */
export function statedCause(template: KubeObject, before: KubeObject | undefined): string | undefined {
  const [said, saidBefore] = [template, before].map((one) => own(one?.metadata.annotations, CHANGE_CAUSE));
  return said && said !== saidBefore ? said.slice(0, MAX_CAUSE_LENGTH) : undefined;
}

function causeOf(content: Content, last: Revision): string {
  const changed = (['template', 'overrides'] as const).filter((part) => content[part].digest !== last[part].digest);
  return statedCause(content.template.value, last.template.value) ?? `${changed.join(' and ')} changed`;
}

/** Overrides are not the workload's own to rewrite, so an undo lets earlier ones stand in until they are edited. */
function standInFor(live: Content, target: Revision | undefined, { undone }: Past): Past['undone'] {
  if (!target) return undone?.digest === live.overrides.digest ? undone : undefined;
  const isAsItWas = target.overrides.digest === live.overrides.digest;
  return isAsItWas ? undefined : { digest: live.overrides.digest, standIn: target.overrides };
}

/** The history with what is now wanted as its last revision. */
export function withLatest(past: Past, live: Live, steering: StringMap | undefined, now: number): Past {
  const last = past.revisions.at(-1);
  if (!last) return { revisions: [asFound(live, now)] };
  const asked = undoTargetIn(past.revisions, steering);
  const target = asked?.template.digest === live.template.digest ? asked : undefined;
  const undone = standInFor(live, target, past);
  const content = { ...live, overrides: undone?.standIn ?? live.overrides };
  // What is left out of a digest, such as the generation, follows the template.
  const revisions = (target ? withLatestUndone(past.revisions, now) : past.revisions).map((one) =>
    idOf(one) === idOf(content) ? { ...one, ...content } : idOf(one) === idOf(live) ? { ...one, ...live } : one,
  );
  if (idOf(last) === idOf(content)) return { undone, revisions };

  const same = revisions.filter((one) => [idOf(live), idOf(content)].includes(idOf(one)));
  const setAside = target ? undefined : same.find((one) => staysUndone(one, steering));
  if (setAside) return { undone, revisions, setAside };
  const earlier = same.find((one) => idOf(one) === idOf(content));
  const next = { ...content, number: last.number + 1, createdAt: timestamp(now), cause: causeOf(content, last) };
  return { undone, revisions: earlier ? withComeback(revisions, earlier, now) : [...revisions, next] };
}
