// All that goes on while faults are injected.
import { Scope } from '@flotilla/base';
import * as make from '../../support/objects.ts';
import { randomFrom } from '../random.ts';
import { createCanaries } from './canaries.ts';
import { churn } from './churn.ts';
import { newClient, newPlainClient } from './client.ts';
import { runJobs } from './jobs.ts';
import { BINDINGS, DEPLOYMENTS, NAMESPACE, POLICIES } from './kinds.ts';
import { control, isObserved, statusOf } from './member-controllers.ts';
import { competeForQuota } from './quota.ts';
import { shareRegisters } from './registers.ts';
import { shipVersions } from './release.ts';
import { reportStatus, statusIn } from './status.ts';
import { newWatcher } from './watcher.ts';

export async function startLoad({ signal, spawn }, stack, history, { seed, clients }) {
  const { apis, members } = stack;
  const [writers, scope, randomFor] = [[], new Scope(signal), (name) => randomFrom(seed, name)];
  const background = (task) => spawn(task(signal));
  /** For a task that ends before the final state is read. */
  const writing = (task) => spawn(writers[writers.push(task(scope.signal)) - 1]);
  const probe = make.configMap(NAMESPACE, 'probe');
  await stack.control.create(make.namespace(NAMESPACE), probe);

  // In pairs that start on different replicas, so that each shows what the other has missed.
  const watchers = [DEPLOYMENTS, POLICIES, BINDINGS].flatMap((like) =>
    [apis, apis.toReversed()].map((order, index) => newWatcher(order, history.watches, like, `${like.kind}-${index}`)),
  );
  for (const watcher of watchers) background(watcher.run);
  for (const member of members) {
    spawn(control(member, DEPLOYMENTS, signal, (copy, setStatus) => isObserved(copy) || setStatus(statusOf(copy))));
  }
  const deliverEdit = await createCanaries(stack, history);
  await deliverEdit();

  for (const name of Array.from({ length: clients }, (_, index) => `client${index}`)) {
    writing((signal) => churn(newClient(stack, history, name), randomFor(name), signal));
  }
  writing((signal) => shareRegisters(apis, history, randomFor, signal));

  const probers = apis.map((api) => newPlainClient([api]));
  return {
    watchers,
    deliverEdit,
    status: statusIn(history),
    writeThroughEachReplica: () =>
      Promise.all(probers.map((one) => one.patch(probe, { data: { at: `${Date.now()}` } }))),
    /** What the released version cannot do. */
    async startNewFeatures() {
      const context = { stack, history, client: newPlainClient(apis), background, writing };
      for (const start of [competeForQuota, runJobs, shipVersions, reportStatus]) {
        await start({ ...context, random: randomFor(start.name) });
      }
    },
    stopWriting: () => (scope.end(), Promise.all(writers)),
  };
}
