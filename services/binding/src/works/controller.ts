import { type Clock, isFinal } from '@flotilla/base';
import {
  type Change,
  changed,
  createdOrDeleted,
  deleted,
  generationChanged,
  keysOf,
  versionsIn,
  watch,
} from '@flotilla/controller';
import { awaitsDecision, type Binding, isPlaced, kindBoundBy } from '@flotilla/kinds/binding';
import { type Cluster, isUp } from '@flotilla/kinds/cluster';
import type { History } from '@flotilla/kinds/rollout-history';
import { type RolloutPolicy, selectorKeysOfRollout } from '@flotilla/kinds/rollout-policy';
import { allSelectorKeysFor, selectorKeyOf, usesVariables } from '@flotilla/kinds/template';
import { bindingKeyOf, isApplied, manifestsOf, type Work } from '@flotilla/kinds/work';
import { identify, identityOf, isTerminating, keyOf, type ObjectReference, referenceTo } from '@flotilla/kube';
import { kindsDefinedBy } from '@flotilla/kube/built-in';
import { typeOf } from '@flotilla/kube/kind';
import type { Interpreter } from '@flotilla/rules';
import type { StoreController } from '@flotilla/runtime';
import type { Caches } from '../caches.ts';
import { overrideKeysIn, targetingChanged } from '../overrides/index.ts';
import { changingIn } from '../releases/revisions.ts';
import { summaryOf } from '../releases/status.ts';
import { runFor } from '../rollouts/run-marks.ts';
import { needsIn, selectorKeysOfNeeds } from '../rollouts/needs.ts';
import { planWorks } from './plan.ts';

/** By itself. A release has a controller of its own. */
const isRollingOut = (binding: Binding | undefined) =>
  binding?.status?.rollout?.stages !== undefined && !binding.status.rollout.together;

const inputsChanged = changed((binding: Binding) => [
  { ...binding.metadata, resourceVersion: undefined },
  awaitsDecision(binding),
  isPlaced(binding),
  binding.status?.rollout,
  binding.status?.waiting,
  binding.status?.job?.parts?.map(({ name, outcome }) => [name, outcome]),
]);

const summaryChanged = changed(({ metadata, status }: RolloutPolicy) => [
  metadata.generation,
  status?.rollout && summaryOf(status.rollout),
]);

const needsChanged = changed((history: History) => [needsIn(history), history.inUse, history.release?.uid]);

const workEdited = changed(({ metadata, status }: Work) => [
  metadata.generation,
  metadata.annotations,
  status?.jobStopped,
]);

const appliedChanged = changed(isApplied);

/** Keeps one Work on each cluster that a binding names, and none elsewhere. */
export function worksController(caches: Caches, interpreter: Interpreter, clock: Clock): StoreController {
  const { bindings, snapshots, histories, clusters, works, overrides, rolloutPolicies, definitions } = caches;
  const bindingsBySelectorKey = bindings.indexBySpec(({ spec }) => allSelectorKeysFor(spec.resource));
  const bindingsIn = (selectorKeys: readonly string[]) =>
    keysOf(selectorKeys.flatMap((selectorKey) => bindingsBySelectorKey.get(selectorKey)));
  const byAwaited = bindings.index(
    ({ status }) => status?.waiting?.map(({ object }) => object && identityOf(object)) ?? [],
  );
  const byWaitingCluster = bindings.index(({ status }) => status?.waiting?.flatMap((one) => one.clusters) ?? []);
  const waitingFor = (object: ObjectReference) => keysOf(byAwaited.get(identityOf(object)));
  const bindingsOn =
    (test: (binding: Binding) => boolean = () => true) =>
    ({ key }: Change<Cluster>) =>
      keysOf([...caches.bindingsByCluster.get(key).filter(test), ...byWaitingCluster.get(key)]);
  const neededIn = (history: History | undefined) => (history ? bindingsIn(selectorKeysOfNeeds(history)) : []);
  /** A step from one cluster to the next concerns only the objects that the revision changes. */
  function membersConcernedBy(change: Change<RolloutPolicy>): string[] {
    const release = caches.releases.get(change.key);
    return release && !summaryChanged(change)
      ? [...changingIn(release)]
      : keysOf(caches.historiesByRelease.get(change.key));
  }
  const dependsOnTargeting = (binding: Binding) =>
    binding.status?.rollout !== undefined ||
    overrides.mayApplyTo(binding.spec.resource) ||
    usesVariables(caches.templateOf(binding) ?? binding);

  function workMatters(change: Change<Work>, isOwnWrite: boolean): boolean {
    const binding = bindings.get(bindingKeyOf(change.object) ?? '');
    if (isRollingOut(binding) || (binding?.status?.rollout && appliedChanged(change))) return true;
    // An edit of its own can be the first of two steps, as when a Work is retired.
    return workEdited(change) && !(isOwnWrite && !change.before);
  }

  return {
    name: 'works',
    for: watch(bindings).when(inputsChanged),
    owns: [
      watch(works)
        .when(workMatters)
        .to(({ object }) => bindingKeyOf(object)),
      // A list may find one whose binding came and went unseen.
      watch(histories).when(({ listed }) => listed),
    ],
    watches: [
      watch(snapshots),
      // From an object to those that wait for it.
      watch(caches.templates.all)
        .when(createdOrDeleted)
        .to(({ object }) => waitingFor(referenceTo(object))),
      watch(works).to(({ object }) => manifestsOf(object).map(referenceTo).flatMap(waitingFor)),
      // The same, and from a staged workload to what it needs, and from a stage's Job to its workload.
      watch(bindings).to((change) => [
        ...waitingFor(change.object.spec.resource),
        ...(generationChanged(change) ? neededIn(histories.get(change.key)) : []),
        runFor('binding', change.object),
      ]),
      watch(histories)
        .when(needsChanged)
        .to((change) => versionsIn(change).flatMap(neededIn)),
      watch(caches.approvals).to(
        ({ object: { metadata, spec } }) => spec.binding && keyOf({ ...metadata, name: spec.binding }),
      ),
      watch(caches.windows).toAll(() =>
        keysOf(bindings.values().filter((one) => one.status?.waiting ?? isRollingOut(one))),
      ),
      // Another binding of the same object may have been waiting for its place.
      watch(works)
        .when(deleted)
        .toAll(({ object }) =>
          keysOf(manifestsOf(object).flatMap((one) => caches.bindingsByTemplate.get(identify(one)))),
        ),
      watch(clusters).when(changed(isTerminating)).toAll(bindingsOn()),
      watch(clusters).when(targetingChanged).toAll(bindingsOn(dependsOnTargeting)),
      watch(clusters).when(changed<Cluster>(isUp)).toAll(bindingsOn(isRollingOut)),
      watch(overrides.policies).toAll((change) => bindingsIn(overrideKeysIn(change))),
      // A release's status changes whenever its history does, and so stands for both.
      watch(rolloutPolicies).to((change) => [
        ...membersConcernedBy(change),
        ...(generationChanged(change) ? bindingsIn(versionsIn(change).flatMap(selectorKeysOfRollout)) : []),
      ]),
      // A selector may name a version that has only now come to be served.
      watch(definitions).toAll(({ object }) =>
        bindingsIn(kindsDefinedBy(object).map(({ kind }) => selectorKeyOf(typeOf(kind)))),
      ),
      watch(caches.ruleChanges).toAll(({ concerns }) =>
        keysOf(bindings.values().filter(({ spec }) => concerns(spec.resource))),
      ),
    ],
    groupOf: (key) => kindBoundBy(bindings.get(key)),
    async reconcile(key, { commit }) {
      const { effects, fault, againAt = Infinity } = await planWorks(key, caches, interpreter, clock.now());
      await commit(effects);
      // Under a rollout, a deadline can still pass while the fault lasts.
      if (fault && !(isFinal(fault) && againAt < Infinity)) throw fault;
      return { againAt };
    },
  };
}
