// The ports of `libs/delivery`, over the agent's state.
import { timestamp } from '@flotilla/base';
import { jsonEqual } from '@flotilla/base/json';
import type { Deadline, Lister } from '@flotilla/controller';
import { type DeliveryContext, withdrawnWork, type WorkSource } from '@flotilla/delivery';
import type { Cluster } from '@flotilla/kinds/cluster';
import { Work } from '@flotilla/kinds/work';
import { keyOf, withMetadata } from '@flotilla/kube';
import { modified } from '@flotilla/kube/kind';
import type { KubeClient } from '@flotilla/kube-client';
import type { Connection } from './connection.ts';
import { checkTerm, type Term } from './election.ts';
import type { Agent } from './ports.ts';
import type { Reporter } from './reporter.ts';
import type { Saved } from './works/saved.ts';
import type { State } from './works/state.ts';

export const workSourceOf = (state: State, clusters: Lister<Cluster>): WorkSource => ({
  works: state.works,
  withdrawals: state.withdrawals,
  withdrawalsOf: (key) => state.withdrawals.values().filter((one) => keyOf(withdrawnWork(one).metadata) === key),
  clusters,
  controlPlane: () => state.settings?.controlPlane ?? '',
});

/** Whatever its Works say, an agent that is cut off deletes nothing. */
export const deletingOnlyInSession = (client: KubeClient, connection: Connection): KubeClient => ({
  ...client,
  async request(method, path, options) {
    if (method === 'DELETE') connection.current();
    return client.request(method, path, options);
  },
});

export function deliveryContexts({ clock }: Agent, term: Term, state: State, saved: Saved, reporter: Reporter) {
  return (key: string, deadline: Deadline, isBulk: boolean): DeliveryContext => {
    function checkUnchanged(work: Work): void {
      deadline.check();
      if (state.works.get(key) !== work) throw modified(Work, work.metadata.name);
    }
    return {
      deadline,
      isBulk,
      lease: {
        check() {
          deadline.check();
          checkTerm(term);
        },
      },
      sink: {
        recordEvent: (event) => reporter.recordEvent(key, event),
        async report(work, status, events) {
          checkUnchanged(work);
          for (const event of jsonEqual(status, work.status) ? [] : events) reporter.recordEvent(key, event);
          state.report(work, status, isBulk);
          // How far a Job has got must outlast a restart before anything follows from it.
          if (status?.manifestStatuses?.some(({ run }) => run)) await saved.saveWork(key);
        },
        async release(work, withdrawal) {
          checkUnchanged(work);
          if (withdrawal) {
            const record = withMetadata(withdrawal, { creationTimestamp: timestamp(clock.now()) });
            if (!state.withdrawals.get(keyOf(record.metadata))) state.withdrawals.set(keyOf(record.metadata), record);
            await saved.saveWithdrawal(keyOf(record.metadata));
          }
          reporter.noteReleased(key, work, isBulk);
        },
      },
    };
  };
}
