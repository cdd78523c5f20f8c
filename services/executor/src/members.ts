import { jsonEqual, own } from '@flotilla/base/json';
import { Cluster, executionNamespace } from '@flotilla/kinds/cluster';
import { AWAIT_EXIT, clusterOf, manifestsOf, Work } from '@flotilla/kinds/work';
import { conditionOf, groupKindOf, isConditionTrue, isTerminating, keyOf, parseKey } from '@flotilla/kube';
import type { Endpoint, KubeClient } from '@flotilla/kube-client';
import { onRuleChange } from '@flotilla/rpc';
import type { Interpreter } from '@flotilla/rules';
import { Controller, type Lane, LEASE_RENEWAL, type Ownership, type Runtime } from '@flotilla/runtime';
import { Member } from './member.ts';
import { reconcileWork, withdrawAgain } from './works/reconcile.ts';
import { keepWithdrawals } from './works/withdrawals.ts';

/** For each member and kind. */
const WORKS_AT_ONCE = 16;

const kindsIn = (work: Work | undefined) => (work ? manifestsOf(work).map(groupKindOf).join() : '');

const isUnanswered = (work: Work) => conditionOf(work, 'Dispatching')?.observedGeneration !== work.metadata.generation;

export interface ExecutorOptions {
  readonly interpreter: Interpreter;
  readonly connect: (endpoint: Endpoint) => KubeClient;
}

/** The clusters that this replica is in touch with. Each has its own queue of Works, so a slow one delays no other. */
export function openMembers(runtime: Runtime, ownership: Ownership, { interpreter, connect }: ExecutorOptions) {
  const { cache } = runtime;
  const [works, clusters] = [cache.view(Work), cache.view(Cluster)];
  const worksByCluster = works.index((work) => [clusterOf(work)]);
  const open = new Map<string, { member: Member; controller: Controller }>();
  const enqueue = (work: Work, lane?: Lane) =>
    open.get(clusterOf(work))?.controller.enqueue(keyOf(work.metadata), lane);
  const withdrawals = keepWithdrawals(runtime, ownership, enqueue);
  const typeIndexes = [works, withdrawals.records].map((view) =>
    view.index((work) => manifestsOf(work).map(({ apiVersion, kind }) => `${clusterOf(work)} ${apiVersion}/${kind}`)),
  );
  const keysFor = (name: string) => [
    ...worksByCluster.get(name).map(({ metadata }) => keyOf(metadata)),
    ...withdrawals.keysOn(name),
  ];

  function disconnect(name: string): void {
    open.get(name)?.member.close();
    open.delete(name);
  }

  function connectTo(name: string, endpoint: Endpoint, onNodesChanged: () => void): Member {
    const current = open.get(name)?.member;
    if (current && jsonEqual(current.endpoint, endpoint)) return current;
    disconnect(name);
    const member = new Member(runtime, endpoint, connect(endpoint), {
      onNodesChanged,
      onCopyChanged: (key, lane) => controller.enqueue(key, lane),
    });
    const controller: Controller = new Controller(runtime, ownership, {
      name: `works/${name}`,
      concurrency: WORKS_AT_ONCE,
      signal: member.signal,
      shardOf: () => name,
      keys: () => keysFor(name),
      groupOf: (key) => kindsIn(works.get(key)),
      async reconcile(key, turn) {
        const [work, cluster] = [works.get(key), clusters.get(name)];
        if (!cluster || parseKey(key).namespace !== executionNamespace(name)) return 'done';
        const target = { member, cluster, interpreter, checkLease: turn.checkLease };
        // Nothing is ever done on account of a Work that is merely absent.
        if (!work) {
          const withdrawn = isConditionTrue(cluster, 'Ready') ? withdrawals.under(key) : [];
          for (const one of withdrawn) await withdrawAgain(runtime, target, one);
          return 'done';
        }
        // A copy that must not run twice is stopped as soon as its cluster answers.
        const isPressing = isTerminating(work) && own(work.metadata.annotations, AWAIT_EXIT) !== undefined;
        if (!isConditionTrue(cluster, 'Ready') && !(isPressing && isConditionTrue(cluster, 'Responding'))) {
          return 'done';
        }
        return reconcileWork(runtime, turn, target, work);
      },
    });
    // Its requests were cut off, and may still arrive.
    if (current) member.noteDoubt();
    open.set(name, { member, controller });
    // What has changed while no one was connected goes ahead of the sweep.
    for (const work of worksByCluster.get(name).filter(isUnanswered)) enqueue(work);
    return member;
  }

  works.onChange(({ object, before, after }) => {
    const isNews =
      before?.metadata.generation !== after?.metadata.generation || before?.metadata.uid !== after?.metadata.uid;
    if (isNews) enqueue(object);
  });
  const abilityOf = (cluster?: Cluster) =>
    cluster && [
      isConditionTrue(cluster, 'Ready'),
      isConditionTrue(cluster, 'Responding'),
      cluster.status?.apiEnablements,
    ];
  clusters.onChange(({ key, before, after }) => {
    // At once, or deletions that a dead member has left hanging would go through when it came back.
    if (before?.metadata.uid !== after?.metadata.uid) disconnect(key);
    if (!jsonEqual(abilityOf(before), abilityOf(after))) open.get(key)?.controller.enqueueAll(keysFor(key));
  });
  onRuleChange(cache, (concerns) => {
    for (const work of works.values().filter((one) => manifestsOf(one).some(concerns))) enqueue(work, 'backlog');
  });
  runtime.every(LEASE_RENEWAL, () => {
    for (const [name, { member }] of open) {
      if (ownership.hasGivenUp(name)) disconnect(name);
      else member.tidy((type) => typeIndexes.some((index) => index.has(`${name} ${type}`)));
    }
  });

  /** Calls back with each cluster that gets something to do while there is no connection to it. */
  function onAwaited(listener: (name: string) => void): void {
    works.onChange(
      ({ after }) => after && !open.has(clusterOf(after)) && isUnanswered(after) && listener(clusterOf(after)),
    );
  }

  return { connectTo, disconnect, onAwaited, worksByCluster };
}

export type Members = ReturnType<typeof openMembers>;
