// All that goes on while faults are injected.
import { Scope } from '@flotilla/base';
import * as make from '../../support/objects.ts';
import { randomFrom } from '../random.ts';
import { createCanaries } from './canaries.ts';
import { churn } from './churn.ts';
import { newClient } from './client.ts';
import { BINDINGS, DEPLOYMENTS, NAMESPACE, POLICIES } from './kinds.ts';
import { reportReadiness } from './readiness.ts';
import { newWatcher } from './watcher.ts';

export async function startLoad({ signal, spawn }, stack, history, { seed, clients }) {
  const { apis, control, members } = stack;
  await control.create(make.namespace(NAMESPACE));

  // In pairs that start on different replicas, so that each shows what the other has missed.
  const watchers = [DEPLOYMENTS, POLICIES, BINDINGS].flatMap((like) =>
    [apis, apis.toReversed()].map((order, index) => newWatcher(order, history, like, `${like.kind}-${index}`)),
  );
  for (const watcher of watchers) spawn(watcher.run(signal));
  for (const member of members) spawn(reportReadiness(member, signal));
  const deliverEdit = await createCanaries(stack, history);
  await deliverEdit();

  const writing = new Scope(signal);
  const names = Array.from({ length: clients }, (_, index) => `client${index}`);
  const writers = names.map((name) => churn(newClient(stack, history, name), randomFrom(seed, name), writing.signal));
  writers.forEach(spawn);
  return { watchers, deliverEdit, stopWriting: () => (writing.end(), Promise.all(writers)) };
}
