import { own } from '@flotilla/base/json';
import { changed, type ControllerSpec, keysOf, type Source, watch } from '@flotilla/controller';
import type { Cluster } from '@flotilla/kinds/cluster';
import { AWAIT_EXIT, isToStop, manifestsOf, type Work } from '@flotilla/kinds/work';
import { MAX_REQUEST_MS } from '@flotilla/kube-client';
import { generationOf, groupKindOf, isConditionTrue, isTerminating, keyOf, type ObjectType } from '@flotilla/kube';
import type { Interpreter, RuleChange } from '@flotilla/rules';
import type { Member } from './member.ts';
import type { DeliveryContext, WorkSource } from './ports.ts';
import { withTypedErrors } from './work/interpreter.ts';
import { reconcileWork, withdrawAgain } from './work/reconcile.ts';
import { withoutStaleVerdicts } from './work/staleness.ts';
import { withdrawnWork } from './work/withdrawal.ts';

/** For each kind. */
const WORKS_AT_ONCE = 16;
/** A busy member's refusal must still be reported. */
const TIMEOUT_MS = 2 * MAX_REQUEST_MS;

const namespaceIn = (work: Work | undefined) => (work && manifestsOf(work)[0]?.metadata.namespace) ?? '';

export interface DeliveryOptions {
  readonly member: Member;
  readonly source: WorkSource;
  readonly interpreter: Interpreter;
  readonly ruleChanges: Source<RuleChange>;
}

const kindsIn = (work: Work | undefined) => (work ? manifestsOf(work).map(groupKindOf).join() : '');

/** Not by the generation alone, which a control plane that was restored gives to another spec. */
const requestChanged = changed((work: Work) => [generationOf(work), isToStop(work), isTerminating(work), work.spec]);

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
  const { member, source, ruleChanges } = options;
  const interpreter = withTypedErrors(options.interpreter, member.clock);
  const { works, withdrawals, clusters } = source;
  const allKeys = () => keysOf([...works.values(), ...withdrawals.values().map(withdrawnWork)]);
  const keysWith = (test: (type: ObjectType) => boolean) =>
    keysOf(works.values().filter((work) => manifestsOf(work).some(test)));

  return {
    name: `works/${member.name}`,
    for: watch(works).when(requestChanged),
    owns: [watch(withdrawals).to(({ after }) => after && keyOf(withdrawnWork(after).metadata))],
    watches: [
      watch(member.copyChanges),
      watch(clusters).when(abilityChanged).toAll(allKeys),
      watch(ruleChanges).toAll(({ concerns }) => keysWith(concerns)),
      watch(member.references.changes),
      watch(member.stalenessChanges).toAll(({ apiVersion, kind }) =>
        keysWith((one) => one.apiVersion === apiVersion && one.kind === kind),
      ),
    ],
    signal: member.signal,
    timeoutMs: TIMEOUT_MS,
    concurrency: WORKS_AT_ONCE,
    groupOf: (key) => kindsIn(works.get(key)),
    flowOf: (key) => namespaceIn(works.get(key)),
    async reconcile(key, context) {
      const [work, cluster] = [works.get(key), clusters.get(member.name)];
      if (!work) member.references.forget(key);
      if (!cluster) return 'done';
      const target = () => ({ ...context, member, cluster, interpreter, controlPlane: source.controlPlane() });
      if (work) {
        if (!mayDeliver(work, cluster)) return 'done';
        // A step of its own, since the delivery may need the very member or interpreter that does not answer.
        const doubted =
          !isTerminating(work) && !isToStop(work) && withoutStaleVerdicts(work, (one) => member.stalenessOf(one));
        if (!doubted) return reconcileWork(target(), work);
        await context.sink.report(work, doubted, []);
        return { againAt: member.clock.now() };
      }
      // Nothing is ever done on account of a Work that is merely absent.
      for (const withdrawal of isConditionTrue(cluster, 'Ready') ? source.withdrawalsOf(key) : []) {
        await withdrawAgain(target(), withdrawnWork(withdrawal));
      }
      return 'done';
    },
  };
}
