// The revisions of a template and its overrides.
import { timestamp } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { Steering } from '@flotilla/kinds/binding';
import type { Content, History, Revision } from '@flotilla/kinds/rollout-history';
import type { StringMap } from '@flotilla/kube';

const CHANGE_CAUSE = 'kubernetes.io/change-cause';
const LONGEST_CAUSE = 200;
/** The one that new clusters get, and the one that an undo returns to. */
const COMPLETED_KEPT = 2;

export type Past = Pick<History, 'revisions' | 'undone'>;

/** The same for the same content, whatever number it has. It is what a Work records. */
export const idOf = ({ template, overrides }: Content): string => `${template.digest}.${overrides.digest}`;

export const latestOf = ({ revisions }: Past): Revision => revisions.at(-1) as Revision;

/** A cluster that is new to the workload has no id, and starts on what has been proved, so that a failover leaks nothing. */
export function heldRevision({ revisions }: Past, id: string | undefined): Revision {
  const proved = revisions.findLast((one) => one.completed) as Revision;
  return revisions.find((one) => idOf(one) === id) ?? proved;
}

/** Overrides are not the workload's own to rewrite, so an undo lets earlier ones stand in until they are edited. */
function undoneIn(past: Past, live: Content, steering: StringMap | undefined): Past['undone'] {
  const [from, to] = own(steering, Steering.undo)?.split('/').map(Number) ?? [];
  const target =
    past.revisions.at(-1)?.number === from ? past.revisions.find(({ number }) => number === to) : undefined;
  if (target?.template.digest !== live.template.digest) {
    return past.undone?.digest === live.overrides.digest ? past.undone : undefined;
  }
  const isAsItWas = target.overrides.digest === live.overrides.digest;
  return isAsItWas ? undefined : { digest: live.overrides.digest, standIn: target.overrides };
}

function causeOf(content: Content, last: Revision | undefined, earlier: Revision | undefined): string {
  if (!last) return 'as it was found';
  if (earlier) return `back to revision ${earlier.number}`;
  const changed = (['template', 'overrides'] as const).filter((part) => content[part].digest !== last[part].digest);
  const [said, saidBefore] = [content, last].map(({ template }) =>
    own(template.value.metadata.annotations, CHANGE_CAUSE),
  );
  return said && said !== saidBefore ? said.slice(0, LONGEST_CAUSE) : `${changed.join(' and ')} changed`;
}

/** The history with what is now wanted as its last revision. As in Kubernetes, one that comes back gets a new number. */
export function withLatest(
  past: Past,
  live: Content & Pick<Revision, 'requirements'>,
  steering: StringMap | undefined,
  now: number,
): Past {
  const undone = undoneIn(past, live, steering);
  const content = { ...live, overrides: undone?.standIn ?? live.overrides };
  const [last, earlier] = [past.revisions.at(-1), past.revisions.find((one) => idOf(one) === idOf(content))];
  const latest: Revision =
    last && last === earlier
      ? { ...last, ...content }
      : {
          ...content,
          number: (last?.number ?? 0) + 1,
          createdAt: timestamp(now),
          cause: causeOf(content, last, earlier),
          completed: last ? earlier?.completed : true,
        };
  return { undone, revisions: [...past.revisions.filter((one) => one !== earlier), latest] };
}

export const withLatestCompleted = (past: Past): Past => ({
  ...past,
  revisions: past.revisions.with(-1, { ...latestOf(past), completed: true }),
});

/** The latest and `limit` before it, and any older one that is still needed. */
export function pruned({ revisions, undone }: Past, limit: number, inUse: readonly (string | undefined)[]): Past {
  const kept = [...revisions.slice(-limit - 1), ...revisions.filter((one) => one.completed).slice(-COMPLETED_KEPT)];
  return { undone, revisions: revisions.filter((one) => kept.includes(one) || inUse.includes(idOf(one))) };
}
