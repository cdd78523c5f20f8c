// A workload whose count of ready replicas rises every second, so that a report shows when it was true.
import { setTimeout as sleep } from 'node:timers/promises';
import { pathTo } from '../../support/api.ts';
import * as make from '../../support/objects.ts';
import { until } from '../../support/until.ts';
import { ageOf, STALE_LIMIT_MS } from '../checks/status.ts';
import { MEMBERS } from '../stack/stack.ts';
import { DEPLOYMENTS, inNamespace } from './kinds.ts';
import { control, statusOf } from './member-controllers.ts';
import { restTransport } from './transports.ts';

const NAMESPACE = 'status';
const counter = make.deployment(NAMESPACE, 'counter', 100_000);

async function sample(api, history, signal) {
  const send = restTransport(api);
  for (; !signal.aborted; await sleep(1000)) {
    const sentAt = Date.now();
    const { body, isInDoubt } = await send('GET', pathTo(make.bindingOf(counter)));
    for (const { clusterName: member, health, status } of (!isInDoubt && body?.status?.aggregatedStatus) || []) {
      history.reports.push({ member, health, count: status?.readyReplicas ?? 0, sentAt, endedAt: Date.now() });
    }
  }
}

export async function reportStatus({ stack, history, client, background }) {
  await client.create(make.namespace(NAMESPACE), counter, make.policy('counter', counter, make.on(...MEMBERS)));
  for (const member of stack.members) {
    const counts = (history.counts[member.name] = [{ sentAt: 0, storedAt: 0 }]);
    background((signal) =>
      control(member, inNamespace(NAMESPACE, DEPLOYMENTS), signal, async (copy, setStatus) => {
        const count = copy.status.readyReplicas ?? 0;
        counts[count].storedAt ??= Date.now();
        const next = (counts[count + 1] ??= { sentAt: Date.now() });
        if (await setStatus(statusOf(copy, count + 1))) next.storedAt = Date.now();
      }),
    );
  }
  for (const api of stack.apis) background((signal) => sample(api, history, signal));
}

export function statusIn({ reports, counts }) {
  const latest = (name) => reports.findLast(({ member }) => member === name);
  return {
    /** Waits for a report from each member of what has happened there from now on. */
    caughtUp: () =>
      Promise.all(
        Object.entries(counts).map(([name, { length }]) =>
          until(`${name} reports`, () => latest(name)?.health !== 'Unknown' && latest(name)?.count >= length),
        ),
      ),
    doubted: ({ name }) =>
      until(
        `the status on ${name} is Unknown`,
        () => latest(name).health === 'Unknown' || ageOf(latest(name), counts) > STALE_LIMIT_MS,
      ),
  };
}
