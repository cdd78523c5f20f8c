// What is next for a binding that may have to move.
import { type Binding, clustersKeeping, EVICTING, NEEDS_ATTENTION } from '@flotilla/kinds/binding';
import { conditionOf, conditionsWith, warningEvent } from '@flotilla/kube';
import { withHealthClocks } from './causes.ts';
import type { BindingUpdate, Move, MoveContext, Wait } from './context.ts';
import { evictionsDue } from './eviction.ts';
import { failback } from './failback.ts';
import { awaitJob } from './job.ts';
import { advanceTasks } from './tasks.ts';
import { unschedulableReplicas } from './unschedulable.ts';

export interface Plan {
  /** What to write if it is the binding's turn. */
  readonly move?: Move;
  /** What to write otherwise. */
  readonly meanwhile: BindingUpdate;
  readonly againAt: number;
}

const sentence = (text: string) =>
  text.replace(/^(the|it|replicas) /, (word) => word.charAt(0).toUpperCase() + word.slice(1)).replace(/\.?$/, '.');

function withEvictingCondition(binding: Binding, waits: readonly Wait[], now: number): Binding {
  const [first] = waits;
  const conditions = first
    ? conditionsWith(binding, now, {
        type: EVICTING,
        status: binding.spec.gracefulEvictionTasks ? 'True' : 'False',
        reason: first.reason,
        message: waits.map(({ message }) => sentence(message)).join(' '),
      })
    : binding.status?.conditions?.filter(({ type }) => type !== EVICTING);
  return { ...binding, status: { ...binding.status, conditions } };
}

function waitFor({ cause }: Move, { mostClustersAreDown, settings }: MoveContext): Wait {
  if (mostClustersAreDown) {
    const message = `${cause}, but most clusters look down, so the fault may be ours and nothing is evicted`;
    return { reason: 'MostClustersDown', message };
  }
  const limit = `--resource-eviction-rate is ${settings.resourceEvictionRate}`;
  return { reason: 'RateLimited', message: `${cause}, and it waits its turn, since ${limit}` };
}

export function planMove(stored: Binding, context: MoveContext): Plan {
  const { now, mostClustersAreDown } = context;
  const binding = withHealthClocks(stored, context);
  const tasks = advanceTasks(binding, context);
  if (tasks.change) return { meanwhile: tasks.change, againAt: Infinity };

  const finders = clustersKeeping(binding.status?.job) ? [awaitJob] : [evictionsDue, unschedulableReplicas, failback];
  const findings = finders.map((find) => find(binding, context));
  const move = findings.find((finding) => finding.move)?.move;
  const waits = [...(move ? [waitFor(move, context)] : []), ...tasks.waits, ...findings.flatMap((one) => one.waits)];
  const [first] = waits;
  const isAlarming = first && NEEDS_ATTENTION.includes(first.reason);
  const isNew = isAlarming && first.reason !== conditionOf(binding, EVICTING)?.reason;
  return {
    move: mostClustersAreDown ? undefined : move,
    meanwhile: {
      binding: withEvictingCondition(binding, waits, now),
      events: isNew ? [warningEvent(binding, 'EvictWorkloadFromClusterFailed', sentence(first.message))] : [],
    },
    againAt: Math.min(...waits.map(({ until = Infinity }) => until)),
  };
}
