// Random edits race two detectors whose commits, answers and restarts come at random moments.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { retryingRaces } from '@flotilla/base';
import { filterKeys } from '@flotilla/base/json';
import { manualEnvironment } from '@flotilla/base/testing';
import { ResourceBinding } from '@flotilla/kinds/binding';
import {
  CLAIM_MARK_KEYS,
  claimantOf,
  ClusterPropagationPolicy,
  policyIdOf,
  PropagationPolicy,
} from '@flotilla/kinds/propagation-policy';
import { SNAPSHOT_KINDS } from '@flotilla/kinds/snapshot';
import { isOwnedBy, withMetadata } from '@flotilla/kube';
import { builtIn } from '@flotilla/kube/built-in';
import { admit } from '@flotilla/kube/kind';
import { InProcessRpc } from '@flotilla/rpc';
import { createLogger } from '@flotilla/runtime';
import { Runtime } from '@flotilla/runtime/process';
import { create, MemoryStore, Objects, put, remove } from '@flotilla/store';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startDetector } from './index.ts';

const { ConfigMap } = builtIn;
const namespace = 'shop';
const templateName = fc.constantFrom('a', 'b', 'c');
const tier = fc.constantFrom('web', 'db');
const policyName = fc.constantFrom('pp1', 'pp2', 'cpp1', 'cpp2');

const selection = fc.oneof(
  fc.record({ selector: fc.record({ name: templateName }), preemption: fc.constantFrom('Always', 'Never') }),
  fc.record({ selector: tier.map((tier) => ({ labelSelector: { matchLabels: { tier } } })) }),
  fc.constant({ selector: {} }),
);
const edit = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ policy: policyName, selection, priority: fc.nat(2), isLazy: fc.nat(3).map((n) => n === 0) }),
  },
  { weight: 1, arbitrary: fc.record({ policy: policyName, isDeleted: fc.constant(true) }) },
  { weight: 4, arbitrary: fc.record({ template: templateName, tier, value: fc.nat(2), wipesMarks: fc.boolean() }) },
  { weight: 1, arbitrary: fc.record({ template: templateName, isDeleted: fc.constant(true) }) },
  { weight: 1, arbitrary: fc.record({ restarted: fc.nat(1) }) },
);

async function applyEdit(objects, { policy, template, isDeleted, ...change }) {
  const kind = template ? ConfigMap : policy.startsWith('pp') ? PropagationPolicy : ClusterPropagationPolicy;
  const name = { namespace: kind.namespaced ? namespace : undefined, name: policy ?? template };
  const stored = await objects.get(kind, name);
  if (isDeleted) return stored && objects.write(remove(kind, stored));
  const metadata = stored?.metadata ?? name;
  if (template) {
    const kept = change.wipesMarks ? { labels: {}, annotations: {} } : metadata;
    const marks = { labels: { ...kept.labels, tier: change.tier }, annotations: kept.annotations };
    const draft = withMetadata(admit(kind, { metadata, data: { key: String(change.value) } }).object, marks);
    return objects.write(put(kind, stored, draft));
  }
  const spec = {
    resourceSelectors: [{ apiVersion: 'v1', kind: 'ConfigMap', ...change.selection.selector }],
    preemption: change.selection.preemption,
    priority: change.priority,
    activationPreference: change.isLazy ? 'Lazy' : undefined,
    placement: { clusterAffinity: { clusterNames: [`${policy}-${change.priority}`] } },
  };
  return objects.write(put(kind, stored, { ...admit(kind, { metadata, spec }).object, status: stored?.status }));
}

/** The rules again, written apart from the code under test. */
function selects({ spec: { resourceSelectors } }, { metadata }) {
  const [{ name, labelSelector }] = resourceSelectors;
  return name ? name === metadata.name : !labelSelector || labelSelector.matchLabels.tier === metadata.labels.tier;
}
const strengthOf = ({ metadata, spec }) => (metadata.namespace ? 100 : 0) + spec.priority;
const marksOf = ({ metadata }) =>
  [metadata.labels, metadata.annotations].map((marks) => filterKeys(marks, (key) => CLAIM_MARK_KEYS.includes(key)));

async function expectSettled(objects) {
  const lists = [ConfigMap, ResourceBinding, SNAPSHOT_KINDS[0], PropagationPolicy, ClusterPropagationPolicy];
  const [templates, bindings, snapshots, ...twins] = await Promise.all(lists.map((kind) => objects.list(kind)));
  const policies = twins.flat();
  for (const template of templates) {
    const selecting = policies.filter((policy) => selects(policy, template));
    const holder = selecting.find((policy) => policyIdOf(policy) === claimantOf(template));
    const binding = bindings.find((one) => isOwnedBy(one, template));
    if (binding) expect(marksOf(binding)).toEqual(marksOf(template));
    if (selecting.length === 0) {
      expect(marksOf(template)).toEqual([{}, {}]);
      continue;
    }
    expect(holder).toBeDefined();
    expect(selecting.filter((one) => one.spec.preemption === 'Always' && strengthOf(one) > strengthOf(holder))).toEqual(
      [],
    );
    if (holder.spec.activationPreference && template.metadata.annotations['flotilla.dev/awaiting-edit']) continue;
    expect(binding.spec.placement).toEqual(holder.spec.placement);
    expect(snapshots.find(({ metadata }) => metadata.name === binding.metadata.name).template.data).toEqual(
      template.data,
    );
  }
  for (const policy of policies) {
    expect(policy.metadata.deletionTimestamp).toBeUndefined();
    expect(policy.status).toMatchObject({
      selectedTemplates: templates.filter((template) => selects(policy, template)).length,
      heldTemplates: templates.filter((template) => claimantOf(template) === policyIdOf(policy)).length,
    });
  }
}

async function run(edits, delays) {
  const environment = manualEnvironment();
  const store = new MemoryStore(environment.clock);
  const objects = new Objects(store, environment);
  let drawn = 0;
  async function dawdle() {
    for (let turns = delays[drawn++ % delays.length]; turns > 0; turns--) await nextTurn();
  }
  const slowStore = new Proxy(store, {
    get: (target, name) =>
      name === 'commit' ? (...all) => dawdle().then(() => target.commit(...all)) : target[name]?.bind(target),
  });
  async function startReplica() {
    const runtime = new Runtime(slowStore, environment, createLogger('silent'));
    const InterpretReplica = () => dawdle().then(() => ({ replicas: 0 }));
    await startDetector(runtime, new InProcessRpc().host('detector'), { InterpretReplica, InterpretComponent: dawdle });
    return runtime;
  }
  /** What the api and binding services would do with the binding of a deleted template. */
  async function collectGarbage() {
    const templates = await objects.list(ConfigMap);
    for (const binding of await objects.list(ResourceBinding)) {
      if (templates.some((template) => isOwnedBy(binding, template))) continue;
      const bare = await objects.write(put(ResourceBinding, binding, withMetadata(binding, { finalizers: [] })));
      await objects.write(remove(ResourceBinding, bare));
    }
  }
  async function pass(milliseconds, turns) {
    environment.clock.advance(milliseconds);
    for (let turn = 0; turn < turns; turn++) await nextTurn();
  }

  await objects.write(
    create(builtIn.Namespace, { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }),
  );
  const replicas = [await startReplica(), await startReplica()];
  try {
    for (const one of edits) {
      if ('restarted' in one) {
        await replicas[one.restarted].stop();
        replicas[one.restarted] = await startReplica();
      } else await retryingRaces(() => applyEdit(objects, one));
      await dawdle();
      if (drawn % 3 === 0) await pass(700, 0);
      if (drawn % 4 === 0) await retryingRaces(collectGarbage);
    }
    for (let quiet = 0, rounds = 0; quiet < 4; rounds++) {
      expect(rounds, 'rounds until nothing is written').toBeLessThan(40);
      const before = await store.revision();
      await retryingRaces(collectGarbage);
      await pass(2000, 30);
      quiet = before === (await store.revision()) ? quiet + 1 : 0;
    }
    await expectSettled(objects);
  } finally {
    await Promise.all(replicas.map((replica) => replica.stop()));
  }
}

test('every template ends up with a policy entitled to it, and with the same marks as its binding', async () => {
  const edits = fc.array(edit, { minLength: 5, maxLength: 30, size: 'max' });
  const delays = fc.array(fc.nat(6), { minLength: 7, maxLength: 23 });
  await fc.assert(fc.asyncProperty(edits, delays, run), { seed: 5, numRuns: 100 });
});
