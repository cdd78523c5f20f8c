import { describe, expect, test } from 'vitest';
import { sharesIn } from '../support/grpc.ts';
import * as make from '../support/objects.ts';
import { useStack } from './context.ts';

const { bindingOf, clusterPolicy, conditionIn, deployment, on, policy } = make;

/** Driven from outside, over REST and gRPC. The members have room for 32, 48 and 64 CPUs. */
export function foundingBehaviours(currentStack) {
  const t = useStack(currentStack);
  const { placed, schedule } = t;
  const worksFor = ({ metadata }) =>
    t.control.list(make.works, `labelSelector=resourcebinding.karmada.io/uid=${metadata.uid}`);

  test('when no cluster matches any more, the binding is emptied and still observed', async () => {
    const web = deployment(t.ns, 'web', 2);
    const label = (value) => t.control.patch(make.cluster('member1'), { metadata: { labels: { [t.ns]: value } } });
    await label('ok');
    await t.control.create(
      policy('web', web, { clusterAffinity: { labelSelector: { matchLabels: { [t.ns]: 'ok' } } } }),
      web,
    );
    await placed(web).toEqual({ member1: 2 });
    expect(await worksFor(await t.control.get(bindingOf(web)))).toHaveLength(1);

    await label('no');
    await placed(web).toEqual({});
    const binding = await t.control.get(bindingOf(web));
    const message = '0/3 clusters are available: 3 cluster(s) did not match the placement cluster affinity constraint.';
    expect(binding.spec.clusters).toBeUndefined();
    expect(conditionIn(binding, 'Scheduled')).toMatchObject({ status: 'False', reason: 'NoClusterFit', message });
    expect(binding.status.schedulerObservedGeneration).toBe(binding.metadata.generation);
    await expect.poll(() => worksFor(binding)).toEqual([]);
    expect(await schedule({ binding: bindingOf(web) })).toMatchObject({
      targetClusters: [],
      reason: 'NoClusterFit',
      message,
      observedGeneration: binding.metadata.generation,
    });

    await label('ok');
    await placed(web).toEqual({ member1: 2 });
  });

  test("deleting a policy while another takes over keeps the new one's marks", async () => {
    const web = deployment(t.ns, 'web', 1);
    let old = await t.control.create(web, policy('p0', web, on('member1')));
    for (let round = 1; round <= 5; round++) {
      const target = `member${(round % 3) + 1}`;
      const [, next] = await Promise.all([
        t.control.remove(old),
        t.control.create(policy(`p${round}`, web, on(target))),
      ]);
      await placed(web).toEqual({ [target]: 1 });
      await expect.poll(() => t.control.get(old)).toBeUndefined();
      const names = {
        'propagationpolicy.karmada.io/name': `p${round}`,
        'propagationpolicy.karmada.io/namespace': t.ns,
      };
      const marks = { labels: { ...next.metadata.labels, ...names }, annotations: names };
      for (const object of [web, bindingOf(web)]) expect((await t.control.get(object)).metadata).toMatchObject(marks);
      old = next;
    }
  });

  describe("lowering a policy's priority lets a preempting one take over", () => {
    test.each([
      ['a PropagationPolicy', policy, () => deployment(t.ns, 'web', 2), 2],
      ['a ClusterPropagationPolicy', clusterPolicy, () => deployment(t.ns, 'web', 2), 2],
      ['a cluster-scoped template', clusterPolicy, () => make.clusterRole(t.ns), true],
    ])('%s', async (_, makePolicy, makeTemplate, copy) => {
      const template = makeTemplate();
      const holder = makePolicy(`${t.ns}-holder`, template, on('member1'), { priority: 5 });
      await t.control.create(
        holder,
        makePolicy(`${t.ns}-rival`, template, on('member2'), { priority: 4, preemption: 'Always' }),
        template,
      );
      await placed(template).toEqual({ member1: copy });
      await t.control.patch(holder, { spec: { priority: 3 } });
      await placed(template).toEqual({ member2: copy });
      const { annotations } = (await t.control.get(template)).metadata;
      expect(annotations[`${holder.kind.toLowerCase()}.karmada.io/name`]).toBe(`${t.ns}-rival`);
    });
  });

  test('maxGroups holds on a scale-up that has to change clusters', async () => {
    const web = deployment(t.ns, 'web', 4, { cpu: '1' });
    const rule = policy('web', web, {
      ...on('member1', 'member2'),
      ...make.byRoom,
      spreadConstraints: [{ maxGroups: 2 }],
    });
    await t.control.create(rule, web);
    await placed(web).toEqual({ member1: 2, member2: 2 });
    await t.control.patch(rule, { spec: { placement: { clusterAffinity: null } } });
    await t.control.patch(web, { spec: { replicas: 100 } });
    await expect.poll(async () => (await t.control.get(web)).status.readyReplicas).toBe(100);
    // The exact shares depend on whether the first replicas were still in flight.
    const { member2, ...others } = sharesIn(await schedule({ binding: bindingOf(web) }));
    expect(others).toEqual({ member3: 100 - member2 });
    await placed(web).toEqual({ member2, ...others });
    await t.control.remove(web);
  });

  test("a CloneSet's status is summed, with its labelSelector", async () => {
    const definition = make.definition('apps.kruise.io', 'v1alpha1', 'CloneSet');
    const set = { ...deployment(t.ns, 'sample', 4), apiVersion: 'apps.kruise.io/v1alpha1', kind: 'CloneSet' };
    await t.control.create(
      definition,
      clusterPolicy(t.ns, definition, {}),
      set,
      policy('sample', set, { ...on('member1', 'member2'), ...make.evenly }),
    );
    await placed(set).toEqual({ member1: 2, member2: 2 });
    await expect
      .poll(async () => (await t.control.get(set)).status)
      .toMatchObject({
        labelSelector: 'app=sample',
        replicas: 4,
        readyReplicas: 4,
        updatedReadyReplicas: 4,
        observedGeneration: 1,
      });
  });
}
