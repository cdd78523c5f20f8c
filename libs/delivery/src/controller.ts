import { own } from '@flotilla/base/json';
import { changed, type ControllerSpec, generationChanged, keysOf, type Source, watch } from '@flotilla/controller';
import type { Cluster } from '@flotilla/kinds/cluster';
import { AWAIT_EXIT, manifestsOf, type Work } from '@flotilla/kinds/work';
import { groupKindOf, isConditionTrue, isTerminating, keyOf } from '@flotilla/kube';
import { LONGEST_REQUEST_MS } from '@flotilla/kube-client';
import type { Interpreter, RuleChange } from '@flotilla/rules';
import type { Member } from './member.ts';
import type { DeliveryContext, WorkSource } from './ports.ts';
import { reconcileWork, withdrawAgain } from './work/reconcile.ts';
import { withdrawnWork } from './work/withdrawal.ts';

/** For each kind. */
const WORKS_AT_ONCE = 16;
/** A busy member's refusal must still be reported. */
const TIMEOUT_MS = 2 * LONGEST_REQUEST_MS;

export interface DeliveryOptions {
  readonly member: Member;
  readonly source: WorkSource;
  readonly interpreter: Interpreter;
  readonly ruleChanges: Source<RuleChange>;
}

const kindsIn = (work: Work | undefined) => (work ? manifestsOf(work).map(groupKindOf).join() : '');

const abilityChanged = changed((cluster: Cluster) => [
  isConditionTrue(cluster, 'Ready'),
  isConditionTrue(cluster, 'Responding'),
  cluster.status?.apiEnablements,
]);

/** A copy that must not run twice is stopped as soon as its cluster answers. */
function mayDeliver(work: Work, cluster: Cluster): boolean {
  const isPressing = isTerminating(work) && own(work.metadata.annotations, AWAIT_EXIT) !== undefined;
  return isConditionTrue(cluster, 'Ready') || (isPressing && isConditionTrue(cluster, 'Responding'));
}

/** The controller for one member's Works. It stops when the member is closed. */
export function deliveryController(options: DeliveryOptions): ControllerSpec<DeliveryContext> {
  const { member, source, interpreter, ruleChanges } = options;
  const { works, withdrawals, clusters } = source;
  const allKeys = () => keysOf([...works.values(), ...withdrawals.values().map(withdrawnWork)]);

  return {
    name: `works/${member.name}`,
    for: watch(works).when(generationChanged),
    owns: [watch(withdrawals).to(({ after }) => after && keyOf(withdrawnWork(after).metadata))],
    watches: [
      watch(member.copyChanges),
      watch(clusters).when(abilityChanged).toAll(allKeys),
      watch(ruleChanges).toAll(({ concerns }) =>
        keysOf(works.values().filter((work) => manifestsOf(work).some(concerns))),
      ),
    ],
    signal: member.signal,
    timeoutMs: TIMEOUT_MS,
    concurrency: WORKS_AT_ONCE,
    groupOf: (key) => kindsIn(works.get(key)),
    async reconcile(key, context) {
      const [work, cluster] = [works.get(key), clusters.get(member.name)];
      if (!cluster) return 'done';
      const target = () => ({ ...context, member, cluster, interpreter, controlPlane: source.controlPlane() });
      if (work) return mayDeliver(work, cluster) ? reconcileWork(target(), work) : 'done';
      // Nothing is ever done on account of a Work that is merely absent.
      for (const withdrawal of isConditionTrue(cluster, 'Ready') ? source.withdrawalsOf(key) : []) {
        await withdrawAgain(target(), withdrawnWork(withdrawal));
      }
      return 'done';
    },
  };
}
