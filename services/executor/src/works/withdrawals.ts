// Members know nothing of leases. A create from a replica that was paused, or one that went unanswered, can arrive after
// its Work has gone. An absent Work is no ground for deleting, so such a Work leaves a record that is.
import { own } from '@flotilla/base/json';
import { Withdrawal } from '@flotilla/kinds/withdrawal';
import { clusterOf, manifestsOf, Mark, Work } from '@flotilla/kinds/work';
import { keyOf, referenceTo, uidOf, withMarks } from '@flotilla/kube';
import { typeOf } from '@flotilla/kube/kind';
import { Controller, type Ownership, type Runtime } from '@flotilla/runtime';
import { create, type Operation, remove } from '@flotilla/store';

/** How late a create may be. */
const LIFETIME = 60 * 60_000;
/** A Work's age comes from another machine's clock. */
const CLOCK_SKEW = 5000;

const createdAt = ({ metadata }: Work) => Date.parse(metadata.creationTimestamp ?? '');

/** `doubtAt` is the last time that a write may have been sent whose end this replica has not seen. */
export function recordOfWithdrawal(work: Work, doubtAt: number, now: number): Operation[] {
  const id = own(work.metadata.labels, Mark.workId);
  if (!id || createdAt(work) > doubtAt + CLOCK_SKEW || now > doubtAt + LIFETIME) return [];
  const manifests = manifestsOf(work).map((manifest) => {
    const { name, namespace } = referenceTo(manifest);
    return withMarks({ ...typeOf(manifest), metadata: { name, namespace } }, { labels: { [Mark.workId]: id } });
  });
  return [
    create(Withdrawal, {
      ...typeOf(Withdrawal),
      metadata: {
        namespace: work.metadata.namespace,
        name: uidOf(work),
        annotations: { [Mark.workName]: work.metadata.name },
      },
      spec: { workload: { manifests }, preserveResourcesOnDeletion: work.spec.preserveResourcesOnDeletion },
    }),
  ];
}

function workIn({ metadata: { namespace, annotations }, spec }: Work): Work {
  return { ...typeOf(Work), metadata: { namespace, name: own(annotations, Mark.workName) ?? '' }, spec };
}

/** Keeps each record for its lifetime. `onRecorded` is given the Work. */
export function keepWithdrawals(runtime: Runtime, ownership: Ownership, onRecorded: (work: Work) => void) {
  const records = runtime.cache.view(Withdrawal);
  const workKeyOf = (record: Work) => keyOf(workIn(record).metadata);
  const byWork = records.index((record) => [workKeyOf(record)]);
  const byCluster = records.index((record) => [clusterOf(record)]);

  const controller = new Controller(runtime, ownership, {
    name: 'withdrawals',
    keys: () => records.keys(),
    async reconcile(key, { commit }) {
      const record = records.get(key);
      const againAt = record ? createdAt(record) + LIFETIME : Infinity;
      if (!record || runtime.clock.now() < againAt) return { againAt };
      await commit([remove(Withdrawal, record)]);
      return 'done';
    },
  });
  records.onChange(({ key, after }) => {
    controller.enqueue(key, 'backlog');
    if (after) onRecorded(workIn(after));
  });

  return {
    records,
    /** The Works that have had this key. */
    under: (key: string) => byWork.get(key).map(workIn),
    keysOn: (cluster: string) => byCluster.get(cluster).map(workKeyOf),
  };
}
