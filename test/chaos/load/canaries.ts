// Workloads that are wanted on every member throughout, and show how long an edit takes to get there.
import * as make from '../../support/objects.ts';
import { until } from '../../support/until.ts';
import { historyKeyOf, marksOn } from '../history.ts';
import { MEMBERS } from '../stack/stack.ts';
import { newClient } from './client.ts';
import { DEPLOYMENTS, NAMESPACE } from './kinds.ts';

/** Enough that each replica of a service almost surely has one among its keys. */
const COUNT = 8;

export async function createCanaries(stack, history) {
  const canaries = Array.from({ length: COUNT }, (_, index) => {
    const name = `canary${index}`;
    const template = make.withMetadata(make.deployment(NAMESPACE, name, 1), { labels: { canary: 'yes' } });
    return { name, template, client: newClient(stack, history, name) };
  });
  for (const { name, template, client } of canaries) {
    await client.create(template);
    const intent = { workload: historyKeyOf(template), members: MEMBERS };
    await client.create(make.policy(name, template, make.on(...MEMBERS)), intent);
  }

  let edits = 0;
  /** Scales them all, which takes every service, and waits until every member has that. */
  return async function deliverEdit() {
    const replicas = 2 + (++edits % 2);
    const marks = await Promise.all(canaries.map(({ template, client }) => client.edit(template, { replicas })));
    for (const member of stack.members) {
      await until(`an edit reaches ${member.name}`, async () => {
        const copies = await member.list(DEPLOYMENTS, 'labelSelector=canary');
        const arrived = copies.filter(({ spec }) => spec.replicas === replicas).flatMap(marksOn);
        return marks.every((mark) => arrived.includes(mark));
      });
    }
  };
}
