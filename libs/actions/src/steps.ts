// What each verb means for a rollout as it now is.
import { FlotillaError } from '@flotilla/base';
import { own } from '@flotilla/base/json';
import { type Binding, type RolloutStatus, Steering } from '@flotilla/kinds/binding';
import type { RolloutPolicy } from '@flotilla/kinds/rollout-policy';

export const ROLLOUT_VERBS = ['approve', 'pause', 'resume', 'undo'] as const;
export type RolloutVerb = (typeof ROLLOUT_VERBS)[number];

/** `holder` has the rollout's status, and the annotations that steer it. `subject` names it in messages. */
export type RolloutSubject = { readonly rollout: RolloutStatus; readonly subject: string } & (
  { readonly isRelease: true; readonly holder: RolloutPolicy } | { readonly isRelease: false; readonly holder: Binding }
);

export type Step =
  | { readonly verb: 'approve'; readonly stage: string }
  | { readonly verb: 'pause' }
  /** `haltedAt` names the halt that it lifts. */
  | { readonly verb: 'resume'; readonly haltedAt?: string }
  /** Only a revision that was completed goes to every cluster at once. */
  | { readonly verb: 'undo'; readonly toRevision: number; readonly isAtOnce: boolean };

type StepOf<Verb extends RolloutVerb> = Extract<Step, { verb: Verb }>;

/** Without these, it is the next stage that needs approval, and the last revision that was completed. */
interface Choice {
  readonly stage?: string;
  readonly toRevision?: number;
}

export const isPaused = ({ holder }: RolloutSubject): boolean =>
  own(holder.metadata.annotations, Steering.paused) === 'true';

/** Each gives the step, or says why there is none. */
const DECISIONS: { [Verb in RolloutVerb]: (subject: RolloutSubject, choice: Choice) => StepOf<Verb> | string } = {
  approve({ rollout, subject }, choice) {
    const waiting = (rollout.stages ?? []).filter(({ awaitsApproval }) => awaitsApproval).map(({ name }) => name);
    const { stage = waiting[0] } = choice;
    if (stage !== undefined && waiting.includes(stage)) return { verb: 'approve', stage };
    const why = waiting.length > 0 ? `only ${waiting.join(', ')} can be approved` : 'no stage needs approval';
    return `${subject}, revision ${rollout.revision}: ${why}`;
  },
  pause: () => ({ verb: 'pause' }),
  resume(found) {
    const { haltedAt, phase } = found.rollout;
    if (!haltedAt && !isPaused(found)) return `${found.subject} is neither paused nor halted`;
    // Lifting a pause must not also start a revision that was undone.
    return { verb: 'resume', haltedAt: isPaused(found) && phase === 'Undone' ? undefined : haltedAt };
  },
  undo({ rollout, subject }, { toRevision: wanted }) {
    if (wanted === rollout.revision) return `${subject} is already at revision ${rollout.revision}`;
    if (!wanted && rollout.phase === 'Undone') {
      return `${subject} has already been undone. To go further back, give --to-revision`;
    }
    const earlier = rollout.history.filter(({ revision }) => revision !== rollout.revision);
    const target = earlier.findLast(({ revision, completed }) => (wanted ? revision === wanted : completed));
    if (target) return { verb: 'undo', toRevision: target.revision, isAtOnce: target.completed === true };
    const kept = earlier.map(({ revision }) => revision).join(', ');
    return `${subject} ${kept ? `can go back only to revision ${kept}` : 'has no earlier revision'}`;
  },
};

export function stepFor<Verb extends RolloutVerb>(
  subject: RolloutSubject,
  verb: Verb,
  choice: Choice = {},
): StepOf<Verb> {
  const step = DECISIONS[verb](subject, choice);
  if (typeof step === 'string') throw new FlotillaError('BadRequest', step);
  return step;
}

/** Those that would change something. */
export const rolloutStepsFor = (subject: RolloutSubject): Step[] =>
  ROLLOUT_VERBS.filter((verb) => verb !== 'pause' || !isPaused(subject))
    .map((verb) => DECISIONS[verb](subject, {}))
    .filter((step) => typeof step !== 'string');
